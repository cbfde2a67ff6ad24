/* What the library gets from the system, counted and made to fail. */
#include "sweep.h"
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define DECLARE(name) __typeof__(name) __real_##name, __wrap_##name
DECLARE(malloc);
DECLARE(calloc);
DECLARE(realloc);
DECLARE(aligned_alloc);
DECLARE(posix_memalign);
DECLARE(free);
DECLARE(newlocale);
DECLARE(pthread_create);

static void *counted(void *block)
{
    count_holding(block != NULL);
    return block;
}

void *__wrap_malloc(size_t size)
{
    return fault_strikes(ALLOCATION_FAULT, "malloc") ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fault_strikes(ALLOCATION_FAULT, "calloc") ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return fault_strikes(ALLOCATION_FAULT, "realloc") ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fault_strikes(ALLOCATION_FAULT, "aligned_alloc") ? NULL
                                                            : counted(__real_aligned_alloc(alignment, size));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = fault_strikes(ALLOCATION_FAULT, "posix_memalign")
                    ? ENOMEM
                    : __real_posix_memalign(block, alignment, size);
    count_holding(error == 0);
    return error;
}

locale_t __wrap_newlocale(int categories, const char *name, locale_t base)
{
    return fault_strikes(ALLOCATION_FAULT, "newlocale") ? (locale_t)0
                                                        : __real_newlocale(categories, name, base);
}

void __wrap_free(void *block)
{
    count_holding(-(block != NULL));
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                          void *data)
{
    return fault_strikes(ALLOCATION_FAULT, "pthread_create")
               ? EAGAIN
               : __real_pthread_create(thread, attributes, start, data);
}
/* NOLINTEND(bugprone-reserved-identifier) */
