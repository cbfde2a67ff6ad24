#include "opencl/isolation.h"
#include <pthread.h>

enum { STANDARD_SIGNALS = 32 };

/* Only the first of overlapping isolations saves, because a later one could see the driver's handlers. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int open_isolations;
static struct sigaction saved[STANDARD_SIGNALS];

static void save_handlers(void)
{
    for (int number = 1; number < STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &saved[number]);
}

/* Setting an unchanged action is not harmless: it discards a pending signal that is ignored by default. */
static void restore_handlers(void)
{
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved[number].sa_handler)
            sigaction(number, &saved[number], NULL);
    }
}

void lw_cl_isolation_enter(lw_cl_isolation *isolation, bool signals)
{
    fegetenv(&isolation->modes);
    fesetenv(FE_DFL_ENV);
    isolation->signals = signals;
    if (!signals)
        return;
    sigaltstack(NULL, &isolation->signal_stack);
    pthread_mutex_lock(&lock);
    if (open_isolations++ == 0)
        save_handlers();
    pthread_mutex_unlock(&lock);
}

void lw_cl_isolation_leave(const lw_cl_isolation *isolation)
{
    if (isolation->signals) {
        pthread_mutex_lock(&lock);
        restore_handlers();
        open_isolations--;
        pthread_mutex_unlock(&lock);
        sigaltstack(&isolation->signal_stack, NULL);
    }
    fesetenv(&isolation->modes);
}
