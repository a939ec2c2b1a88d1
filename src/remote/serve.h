/* `runner serve`: what --on starts on a target. It starts and watches that machine's workers. */
#ifndef REMOTE_SERVE_H
#define REMOTE_SERVE_H

/* Talks on standard input and output until the controller is gone. Its files are in the current
   folder, which the shell that started it removes. */
void serve_controller(void);

#endif
