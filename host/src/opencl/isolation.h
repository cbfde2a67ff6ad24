/* Keeps a driver and the application from changing each other while the driver starts or compiles.
 *
 * A driver's threads inherit the floating-point modes of the thread that starts them, so the defaults are
 * set. PoCL, Intel's runtime and anything else with LLVM inside install signal handlers and an alternate
 * signal stack, so the application's are put back. */
#pragma once
#include <fenv.h>
#include <signal.h>
#include <stdbool.h>

typedef struct lw_cl_isolation {
    fenv_t modes;
    stack_t signal_stack;
    bool signals;
} lw_cl_isolation;

/* Isolations may overlap on any threads. Ask for `signals` only where a driver may be starting: a handler
 * that another thread of the application installs meanwhile is undone too. */
void lw_cl_isolation_enter(lw_cl_isolation *isolation, bool signals);
void lw_cl_isolation_leave(const lw_cl_isolation *isolation);
