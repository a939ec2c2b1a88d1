/* Uses fork and exec, since Android has posix_spawn only from API 28. */
#include "process/subprocess.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END, MOST_DESCRIPTORS = WORKER_PROGRAM + 1 };

typedef struct {
  const char *program;
  const char *const *arguments;
  int descriptors[MOST_DESCRIPTORS]; /* item i becomes the new program's descriptor i */
  int descriptor_count;
  bool is_worker;
  const char *const *environment; /* NULL for this program's */
} launch;

/* In the forked process. If exec fails, errno is written to `report`. */
static void exec_program(launch wanted, pid_t parent, int report) {
  if (wanted.is_worker && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
    _exit(1);
  if (!wanted.is_worker)
    signal(SIGPIPE, SIG_DFL);
  /* All are moved out of the way first, since one may have the number that another is to get. */
  report = fcntl(report, F_DUPFD_CLOEXEC, MOST_DESCRIPTORS);
  for (int at = 0; at < wanted.descriptor_count; at++)
    wanted.descriptors[at] = fcntl(wanted.descriptors[at], F_DUPFD_CLOEXEC, MOST_DESCRIPTORS);
  for (int at = 0; at < wanted.descriptor_count; at++)
    dup2(wanted.descriptors[at], at);
  execvpe(wanted.program, (char *const *)wanted.arguments,
          wanted.environment ? (char *const *)wanted.environment : environ);
  int cause = errno;
  _exit(write(report, &cause, sizeof cause) > 0 ? 127 : 126);
}

/* Returns 0, or the errno that tells why the program did not start. */
static int spawn(subprocess *self, const launch *wanted) {
  int report[2];
  if (pipe2(report, O_CLOEXEC) != 0)
    return errno;
  pid_t parent = getpid(), id = fork();
  if (id == 0)
    exec_program(*wanted, parent, report[WRITE_END]);
  int cause = id < 0 ? errno : 0;
  close(report[WRITE_END]);
  self->id = id > 0 ? id : 0;
  if (read(report[READ_END], &cause, sizeof cause) > 0)
    subprocess_stop(self, 1);
  close(report[READ_END]);
  return cause;
}

/* Makes a pipe for each of the link's first `count` streams, and spawns with the other ends as the
   descriptors from `first` on: the program's input, its output, and its errors. */
static int spawn_linked(subprocess *self, launch wanted, int first, int count) {
  int own[STREAM_COUNT] = {-1, -1, -1}, opened = 0;
  for (int ends[2]; opened < count && pipe2(ends, O_CLOEXEC) == 0; opened++) {
    wanted.descriptors[first + opened] = ends[opened == 0 ? READ_END : WRITE_END];
    own[opened] = ends[opened == 0 ? WRITE_END : READ_END];
  }
  int cause = opened < count ? errno : 0;
  *self = (subprocess){0, -1, connection_open(own[1], own[0], own[2])};
  cause = cause ? cause : spawn(self, &wanted);
  for (int at = 0; at < opened; at++)
    close(wanted.descriptors[first + at]);
  return cause;
}

bool subprocess_start(subprocess *self, const char *const *arguments, failure *error) {
  int cause = spawn_linked(self, (launch){arguments[0], arguments, .descriptor_count = 3}, 0, 3);
  return !cause || fail(error, "cannot start %s: %s%s", arguments[0], strerror(cause),
                        cause == ENOENT ? "; install it, or put it on the PATH" : "");
}

/* This program's environment, with these settings in place of its own. The caller frees the list.
 */
static const char **environment_with(string_list settings) {
  string_list all = {0};
  for (char *const *own = environ; own && *own; own++) {
    bool is_replaced = false;
    for (size_t at = 0; at < settings.count; at++)
      is_replaced |= strncmp(*own, settings.items[at], strcspn(*own, "=") + 1) == 0;
    if (!is_replaced)
      *APPEND(all.items, all.count) = *own;
  }
  for (size_t at = 0; at <= settings.count; at++)
    *APPEND(all.items, all.count) = at < settings.count ? settings.items[at] : NULL;
  return all.items;
}

/* The program is reached through a descriptor, so a worker is the supervisor's own build even
   after the file has been replaced or removed. */
bool subprocess_start_worker(subprocess *self, int progress, int bundle, int cache,
                             string_list settings, failure *error) {
  const char **environment = environment_with(settings);
  static const char program[] = "/proc/self/fd/8";
  _Static_assert(WORKER_PROGRAM == 8, "the path above names that descriptor");
  int own = open("/proc/self/exe", O_RDONLY | O_CLOEXEC), cause = own < 0 ? errno : 0;
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  launch wanted = {program,
                   CLS_WORDS("runner", WORKER_ARGUMENT),
                   {nothing, STDERR_FILENO,
                    STDERR_FILENO, [WORKER_PROGRESS] = progress, [WORKER_BUNDLE] = bundle,
                    [WORKER_CACHE] = cache < 0 ? nothing : cache, [WORKER_PROGRAM] = own},
                   MOST_DESCRIPTORS,
                   true,
                   environment};
  const char *wrapped[] = {getenv("CLSUITE_WORKER_WRAPPER"), program, WORKER_ARGUMENT, NULL};
  if (wrapped[0] && wrapped[0][0]) {
    wanted.program = wrapped[0];
    wanted.arguments = wrapped;
  }
  *self = (subprocess){.link = connection_open(-1, -1, -1)};
  cause = cause ? cause : spawn_linked(self, wanted, WORKER_REQUESTS, 2);
  free(environment);
  if (own >= 0)
    close(own);
  if (nothing >= 0)
    close(nothing);
  return !cause || fail(error, "cannot start a worker as %s: %s", wanted.program, strerror(cause));
}

bool subprocess_is_dead(const subprocess *self) {
  siginfo_t news = {0};
  return waitid(P_PID, (id_t)self->id, &news, WEXITED | WNOHANG | WNOWAIT) == 0 && news.si_pid != 0;
}

static bool await_end(subprocess *self, double seconds) {
  for (double deadline = clock_seconds() + seconds; !waitpid(self->id, &self->status, WNOHANG);) {
    if (clock_seconds() >= deadline)
      return false;
    connection_poll(&self->link, 1);
  }
  return true;
}

void subprocess_stop(subprocess *self, double seconds) {
  if (!self->id)
    return;
  self->link.timeout = 0;
  connection_end_stream(&self->link, STREAM_OUTPUT);
  if (!await_end(self, seconds)) {
    kill(self->id, SIGKILL);
    await_end(self, 2); /* a process that is stuck in a kernel driver outlives even SIGKILL */
  }
  /* A server that it left running may hold the streams open, so their end is not awaited. */
  connection_poll(&self->link, 0);
  connection_end_stream(&self->link, STREAM_INPUT);
  connection_end_stream(&self->link, STREAM_ERRORS);
  self->id = 0;
}
