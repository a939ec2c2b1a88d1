/* Signals that ask a run to stop. */
#ifndef BASE_INTERRUPTION_H
#define BASE_INTERRUPTION_H

/* From now on SIGINT, SIGTERM and SIGHUP only end the waiting, and write errors are returned. */
void interruptions_catch(void);

/* The signal that was caught, or 0. */
int interruption(void);

/* Dies of that signal, if there was one, so that a calling shell or script stops too. */
void interruption_pass_on(void);

#endif
