/* What differs between a kernel for a GPU and one for a CPU. It needs LW_WIDTH and LW_GROUP_SIZE. */
#pragma once

#define LW_GPU_SHAPE (LW_GROUP_SIZE > 1)

/* The vector form of a type or a built-in. */
#define LW_N(name) LW_PASTE(name, LW_WIDTH)

/* A mask as lanes of 0 and 1. From `& 1` LLVM would make a widening of bits, which Oclgrind gets wrong. */
#define LW_BOOL_OF(mask) abs(mask)

/* The vector whose lane i is F(i, a, b). Put together in a union, it might stay in private memory. */
#define LW_OF_LANES(type, F, a, b) ((LW_N(type))(LW_N(LW_LANES_)(F, a, b)))
#define LW_LANES_2(F, a, b) F(0, a, b), F(1, a, b)
#define LW_LANES_4(F, a, b) LW_LANES_2(F, a, b), F(2, a, b), F(3, a, b)
#define LW_LANES_8(F, a, b) LW_LANES_4(F, a, b), F(4, a, b), F(5, a, b), F(6, a, b), F(7, a, b)
#define LW_LANES_16(F, a, b)                                                                         \
    LW_LANES_8(F, a, b), F(8, a, b), F(9, a, b), F(10, a, b), F(11, a, b), F(12, a, b), F(13, a, b), \
        F(14, a, b), F(15, a, b)

#define LW_LANE_ID(lane, a, b) lane
#define LW_LANE_IDS(type) LW_OF_LANES(type, LW_LANE_ID, 0, 0)

/* X(bit, swizzle) for each bit of a lane's number, from the highest: lane i takes lane i ^ bit. */
#define LW_SWAPS_2(X) X(1, s10)
#define LW_SWAPS_4(X) X(2, s2301) X(1, s1032)
#define LW_SWAPS_8(X) X(4, s45670123) X(2, s23016745) X(1, s10325476)
#define LW_SWAPS_16(X) \
    X(8, s89abcdef01234567) X(4, s45670123cdef89ab) X(2, s23016745ab89efcd) X(1, s1032547698badcfe)

/* Only for `for` loops: on a `do` loop it makes rusticl abort. */
#define LW_NO_UNROLL _Pragma("nounroll")

/* On a GPU a call or a variable index costs private memory. On a CPU, less code compiles sooner. There a
 * kernel is one call, since PoCL compiles what stands in the kernel itself three times. */
#if LW_GPU_SHAPE
#define LW_KERNEL __kernel
#define LW_SLOW_PATH LW_INLINE
#define LW_SHORT_LOOP(i, first, end, limit) \
    LW_UNROLL for (int i = 0; i < (limit); i++) if (i >= (first) && i < (end))
#define LW_GROUP_ITEMS ((uint)get_local_size(0))
#define LW_ITEM ((uint)get_local_id(0))
#else
#define LW_KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#define LW_SLOW_PATH LW_COLD
#define LW_SHORT_LOOP(i, first, end, limit) LW_NO_UNROLL for (int i = (first); i < (end); i++)
#define LW_GROUP_ITEMS 1U
#define LW_ITEM 0U
#endif

#if defined(__x86_64__) || defined(__aarch64__)
#define LW_PREFETCH_AT(p) __builtin_prefetch((void *)(size_t)(p))
#else
#define LW_PREFETCH_AT(p)
#endif

/* A zero that the compiler takes for a new value each time. NVIDIA's would otherwise work out ahead of the
 * loops all that follows from the arguments, and hold that in registers. */
LW_INLINE uint lw_fresh_zero(void)
{
    uint zero = 0;
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("" : "+r"(zero));
#endif
    return zero;
}

/* With AVX-512 a kernel may read its constants only under empty masks, as it does the canonical NaN. Their
 * page is then never mapped, and each such read costs hundreds of cycles. One real read maps it. */
#ifdef __x86_64__
__attribute__((unused)) static __constant volatile int lw_among_constants = 1;
#define LW_MAP_CONSTANTS() (void)lw_among_constants
#else
#define LW_MAP_CONSTANTS()
#endif
