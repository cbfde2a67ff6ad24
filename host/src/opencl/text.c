#include "opencl/text.h"
#include "base/error.h"
#include <stdlib.h>
#include <string.h>

/* A failure leaves the text without bytes, for good. */
static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    lw_text *text = cookie;
    if (text->bytes && text->size + count >= text->capacity) {
        text->capacity = 2 * (text->size + count);
        char *larger = realloc(text->bytes, text->capacity);
        if (!larger)
            free(text->bytes);
        text->bytes = larger;
    }
    if (text->bytes) {
        memcpy(text->bytes + text->size, bytes, count);
        text->size += count;
    }
    return (ssize_t)count;
}

lw_status lw_text_open(lw_text *text)
{
    enum { FIRST_CAPACITY = 1 << 16 };
    *text = (lw_text){.bytes = malloc(FIRST_CAPACITY), .capacity = FIRST_CAPACITY};
    if (text->bytes)
        text->out = fopencookie(text, "w", (cookie_io_functions_t){.write = append});
    if (text->out)
        return LW_OK;
    free(text->bytes);
    text->bytes = NULL;
    return lw_out_of_memory();
}

lw_status lw_text_close(lw_text *text)
{
    (void)fclose(text->out);
    text->out = NULL;
    if (!text->bytes)
        return lw_out_of_memory();
    text->bytes[text->size] = '\0';
    return LW_OK;
}
