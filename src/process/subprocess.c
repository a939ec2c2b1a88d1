/* Starts and ends a program, with fork as bionic has posix_spawn only from API 28. */
#include "process/subprocess.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The first three are numbered as the child's streams. The last tells why it could not start. */
enum { EXEC_PIPE = 3, PIPES };

static int child_end(int pipe) {
  return pipe == STDIN_FILENO ? 0 : 1;
}

static void exec_program(int ends[PIPES][2], const char *const *arguments) {
  for (int pipe = 0; pipe < EXEC_PIPE; pipe++)
    dup2(ends[pipe][child_end(pipe)], pipe);
  signal(SIGPIPE, SIG_DFL);
  execvp(arguments[0], (char *const *)arguments);
  int cause = errno;
  _exit(write(ends[EXEC_PIPE][1], &cause, sizeof cause) > 0 ? 127 : 126);
}

bool subprocess_start(subprocess *self, const char *const *arguments, failure *error) {
  int ends[PIPES][2], opened = 0;
  memset(ends, -1, sizeof ends);
  while (opened < PIPES && pipe2(ends[opened], O_CLOEXEC) == 0)
    opened++;
  pid_t process = opened == PIPES ? fork() : -1;
  if (process == 0)
    exec_program(ends, arguments);
  int cause = process < 0 ? errno : 0;
  for (int pipe = 0; pipe < opened; pipe++)
    close(ends[pipe][child_end(pipe)]);
  *self = (subprocess){
      process > 0 ? process : 0, -1,
      connection_open(ends[STDOUT_FILENO][0], ends[STDIN_FILENO][1], ends[STDERR_FILENO][0])};
  if (opened == PIPES) {
    if (read(ends[EXEC_PIPE][0], &cause, sizeof cause) > 0)
      subprocess_stop(self, 1);
    close(ends[EXEC_PIPE][0]);
  }
  return !cause || fail(error, "cannot start %s: %s%s", arguments[0], strerror(cause),
                        cause == ENOENT ? "; install it, or put it on the PATH" : "");
}

void subprocess_stop(subprocess *self, double patience) {
  if (!self->process)
    return;
  connection *line = &self->line;
  line->patience = 0;
  connection_end_stream(line, STREAM_OUTPUT);
  int status = 0;
  for (double deadline = clock_seconds() + patience; !waitpid(self->process, &status, WNOHANG);) {
    if (clock_seconds() >= deadline)
      kill(self->process, SIGKILL);
    connections_poll(&line, 1, 2);
  }
  /* A server that the tool left running may hold the streams open, so their end is not awaited. */
  connections_poll(&line, 1, 0);
  connection_end_stream(line, STREAM_INPUT);
  connection_end_stream(line, STREAM_ERRORS);
  self->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  self->process = 0;
}
