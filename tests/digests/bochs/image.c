/* The digests of the AVX-512 loops, on a bare emulated machine, and the little of the C library they need. */
#include "digests/digests.h"
#include <immintrin.h>
#include <string.h>

enum { CONSOLE_PORT = 0xe9, SHUTDOWN_PORT = 0x8900 };

static void send(uint16_t port, const char *text)
{
    for (; *text; text++)
        __asm__ volatile("outb %0, %1" : : "a"(*text), "d"(port));
}

static void print(const char *text) { send(CONSOLE_PORT, text); }

extern const lw_loops lw_loops_avx512;
lw_move_loop lw_move_store_f16_scalar;
void run_image(void);

/* Bochs 2.7 does not take ties to even in VCVTPS2PH. */
__attribute__((target("f16c"))) static bool rounds_f16_ties_to_even(void)
{
    volatile float tie = 2049;
    return _mm_extract_epi16(_mm_cvtps_ph(_mm_set_ss(tie), _MM_FROUND_TO_NEAREST_INT), 0) == 0x6800;
}

void run_image(void)
{
    static unsigned char bytes[OPERAND_SLOTS][SLOT_SIZE];
    const slots memory = {{bytes[0], bytes[1], bytes[2], bytes[3], bytes[4]}};
    lw_loops loops = lw_loops_avx512;
    static lw_narrow_loops without_f16;
    if (!rounds_f16_ties_to_even()) {
        print("Note: this Bochs rounds to f16 wrongly, so the scalar loop stores f16\n");
        loops.move[LW_MOVE_store_f16] = lw_move_store_f16_scalar;
        memmove(without_f16.bf16, loops.narrow->bf16, sizeof without_f16.bf16);
        loops.narrow = &without_f16;
    }
    print("\n<digests>\n");
    write_digests(&(lw_isa){.loops = &loops}, &memory, print);
    print("</digests>\n");
    send(SHUTDOWN_PORT, "Shutdown");
}

void *memcpy(void *restrict to, const void *restrict from, size_t n) { return memmove(to, from, n); }

void *memmove(void *to, const void *from, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? i : n - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memset(void *to, int byte, size_t n)
{
    for (size_t i = 0; i < n; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}
