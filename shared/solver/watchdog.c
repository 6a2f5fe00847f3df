/* A limit on Z3's processor time. Z3's own time limit counts the wall clock, which goes on while a
 * search is paused, and its resource limit hardly moves in parts of nonlinear arithmetic. */
#include <signal.h>
#include <sys/time.h>

#include "shared/solver/z3_bridge.h"

static Z3_context volatile watched_context;
static Z3_solver volatile watched_solver;

/* Z3 does the same from its own handler for Ctrl-C. */
static void interrupt(int signal_number G_GNUC_UNUSED) {
    if (watched_solver != NULL) {
        Z3_solver_interrupt(watched_context, watched_solver);
    } else {
        Z3_interrupt(watched_context);
    }
}

void z3_interrupt_after(unsigned processor_ms, Z3_solver solver) {
    if (watched_context == NULL) {
        watched_context = z3_context();
        sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART},
                  NULL);
    }
    if (processor_ms > 0) {
        watched_solver = solver;
    }
    struct timeval delay = {processor_ms / 1000, (suseconds_t)(processor_ms % 1000) * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = delay}, NULL);
}
