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

lw_status lw_check_struct_size(const char *name, const void *given, size_t known_size)
{
    uint32_t size = *(const uint32_t *)given;
    if (size < known_size || size > 4096)
        return lw_fail(LW_ERR_ARGUMENT, "%s.size is %u: set it to sizeof(%s)", name, (unsigned)size, name);
    for (size_t at = known_size; at < size; at++)
        if (((const char *)given)[at])
            return lw_fail(LW_ERR_UNSUPPORTED, "%s has a field set that lanewise %s does not know", name,
                           lw_version());
    return LW_OK;
}
