/* runner serve: what --on starts on a target. */
#include "remote/serve.h"
#include "cli/commands.h"

#include <unistd.h>

static exit_code serve(const invocation *call, failure *error) {
  (void)call;
  if (isatty(STDIN_FILENO)) {
    fail(error, "serve is what --on starts on a target; it is not for use by hand");
    return EXIT_BAD_INPUT;
  }
  serve_controller();
  return EXIT_FINE;
}

const command serve_command = {"serve", "", 0, 0, NULL, (const option *const[]){NULL}, serve};
