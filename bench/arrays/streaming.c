#include "arrays/streaming.h"

/* The compiler vectorizes these loops, as widely as the processor allows. */
#if defined(__x86_64__)
#include <emmintrin.h>
#define WIDEST __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST
#endif

WIDEST static void stream_part(void *context, size_t part)
{
    const streaming *s = context;
    const uint32_t *a = s->a, *b = s->b;
    uint32_t *y = s->y, total = 0;
    size_t first = s->n / s->threads * part, end = part + 1 == s->threads ? s->n : first + s->n / s->threads;
    if (!y)
        for (size_t i = first; i < end; i++)
            total += a[i];
    else if (!b)
        for (size_t i = first; i < end; i++)
            y[i] = a[i] + 1;
    else
        for (size_t i = first; i < end; i++)
            y[i] = a[i] + b[i];
    __asm__ volatile("" : : "r"(total));
}

void run_streaming(void *context)
{
    streaming *s = context;
    lw_threads_run(s->pool, s->threads, stream_part, s);
}

#if defined(__x86_64__)
static void stream_part_past_cache(void *context, size_t part)
{
    const streaming *s = context;
    const __m128i *a = (const __m128i *)s->a, *b = (const __m128i *)s->b;
    __m128i *y = (__m128i *)s->y;
    size_t vectors = s->n / 4, end = vectors * (part + 1) / s->threads;
    for (size_t i = vectors * part / s->threads; i < end; i++)
        _mm_stream_si128(y + i, b ? _mm_add_epi32(a[i], b[i]) : a[i]);
    _mm_sfence();
}
#else
#define stream_part_past_cache stream_part
#endif

void run_past_cache(void *context)
{
    streaming *s = context;
    lw_threads_run(s->pool, s->threads, stream_part_past_cache, s);
}
