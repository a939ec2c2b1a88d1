/* Starts, watches and reaps a child process. */
#include "process/child.h"

#include "base/clock.h"
#include "base/interruption.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { TICK_MS = 100 };
static const double parting_seconds = 2;
/* Waking a GPU can take many seconds, however short the cases are. */
static const double opening_seconds = 60;

static void become_child(pid_t parent, progress_board *board) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent)
    _exit(1);
  interruptions_release();
  /* Drivers print, and standard output may be the CSV. */
  dup2(STDERR_FILENO, STDOUT_FILENO);
  /* Drivers call setlocale. This thread's own locale overrides that, and keeps decimal points. */
  static locale_t plain;
  plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  uselocale(plain);
  progress_attach(board);
}

bool child_start(child *self, void (*body)(int channel, void *context), void *context,
                 failure *error) {
  int ends[2];
  void *board =
      mmap(NULL, sizeof *self->board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (board == MAP_FAILED)
    return fail(error, "cannot start a worker: %s", strerror(errno));
  pid_t parent = getpid(), process = -1;
  fflush(NULL);
  bool has_channel = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
  if (has_channel && (process = fork()) == 0) {
    close(ends[0]);
    become_child(parent, board);
    body(ends[1], context);
    exit(0); /* not _exit: drivers remove their temporary files on the way out */
  }
  if (process < 0) {
    fail(error, "cannot start a worker: %s", strerror(errno));
    munmap(board, sizeof *self->board);
    if (has_channel)
      close(ends[0]);
  } else {
    self->process = process;
    self->channel = ends[0];
    self->board = board;
  }
  if (has_channel)
    close(ends[1]);
  return process > 0;
}

static bool has_ended(const child *self, double patience, int *status) {
  double deadline = clock_seconds() + patience;
  while (waitpid(self->process, status, WNOHANG) == 0) {
    if (clock_seconds() >= deadline)
      return false;
    usleep(500);
  }
  return true;
}

/* A process stuck inside a kernel driver outlives even SIGKILL, so no wait here is endless. */
static int reap(child *self, double patience) {
  int status = 0;
  close(self->channel);
  if (!has_ended(self, patience, &status)) {
    kill(self->process, SIGKILL);
    has_ended(self, parting_seconds, &status);
  }
  munmap(self->board, sizeof *self->board);
  self->process = 0;
  return status;
}

void child_stop(child *self) {
  if (self->process)
    reap(self, interruption() ? 0 : parting_seconds);
}

static child_state give_up(child *self, child_state state, double timeout, failure *error) {
  const char *activity = stage_name((stage)atomic_load(&self->board->stage));
  int status = reap(self, state == CHILD_DIED ? parting_seconds : 0);
  if (interruption()) /* a terminal sends Ctrl-C to both processes */
    state = CHILD_INTERRUPTED;
  if (state == CHILD_INTERRUPTED)
    fail(error, "interrupted");
  else if (state == CHILD_STALLED)
    fail(error, "no progress for %gs while %s", timeout, activity);
  else if (WIFSIGNALED(status))
    fail(error, "the worker died of signal %d (%s) while %s", WTERMSIG(status),
         strsignal(WTERMSIG(status)), activity);
  else
    fail(error, "the worker exited with code %d while %s", WEXITSTATUS(status), activity);
  return state;
}

/* A process that the driver started may hold the channel open after the child has died. */
static bool is_dead(const child *self) {
  siginfo_t news = {0};
  return waitid(P_PID, (id_t)self->process, &news, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         news.si_pid != 0;
}

child_state child_receive(child *self, void *message, size_t bytes, double timeout,
                          failure *error) {
  unsigned steps = atomic_load(&self->board->steps);
  double quiet = 0, last = clock_seconds();
  for (size_t done = 0; done < bytes;) {
    if (interruption())
      return give_up(self, CHILD_INTERRUPTED, timeout, error);
    bool was_dead = is_dead(self);
    if (poll(&(struct pollfd){self->channel, POLLIN, 0}, 1, TICK_MS) > 0) {
      ssize_t got = read(self->channel, (char *)message + done, bytes - done);
      if (got == 0 || (got < 0 && errno != EINTR))
        return give_up(self, CHILD_DIED, timeout, error);
      done += got > 0 ? (size_t)got : 0;
      continue;
    }
    if (was_dead)
      return give_up(self, CHILD_DIED, timeout, error);
    /* Time spent suspended, by Ctrl-Z say, counts as one long tick. */
    double now = clock_seconds();
    quiet += fmin(now - last, 5e-3 * TICK_MS);
    last = now;
    unsigned before = steps;
    steps = atomic_load(&self->board->steps);
    stage activity = (stage)atomic_load(&self->board->stage);
    double allowed = activity == STAGE_OPENING ? fmax(timeout, opening_seconds) : timeout;
    if (steps != before || activity == STAGE_HOST)
      quiet = 0;
    if (quiet >= allowed)
      return give_up(self, CHILD_STALLED, allowed, error);
    if (self->on_wait)
      self->on_wait(self->wait_context);
  }
  return CHILD_ANSWERED;
}

bool channel_read(int channel, void *message, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t got = read(channel, (char *)message + done, bytes - done);
    if (got == 0 || (got < 0 && errno != EINTR))
      return false;
    done += got > 0 ? (size_t)got : 0;
  }
  return true;
}
