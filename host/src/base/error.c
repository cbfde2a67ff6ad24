#include "base/error.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Long enough for the start of a kernel's build log. */
static _Thread_local char message[4096];

const char *lw_last_error(void) { return message; }

void lw_set_error(const char *format, ...)
{
    char text[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}
