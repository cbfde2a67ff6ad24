#include "adapters/vdsp/formula.h"
#include "base/float_modes.h"
#include "cpu/copy.h"
#include "cpu/plain.h"

enum { BLOCK_BYTES = 2048 };

typedef struct blocks {
    lw_type type;
    lw_vdsp_formula formula;
    const lw_vector *vectors;
    size_t length;
    void *slots[LW_SLOT_COUNT];
    _Alignas(LW_CACHE_LINE) char buffers[LW_SLOT_COUNT][BLOCK_BYTES];
} blocks;

void lw_copy_vector(lw_type type, size_t n, lw_vector from, lw_vector to)
{
    const ptrdiff_t size = (ptrdiff_t)lw_size_of(type);
    if (n > 0 && (from.data != to.data || from.stride != to.stride))
        lw_copy_grid(lw_best_isa()->loops, (size_t)size, 1, (ptrdiff_t)n,
                     &(lw_grid){(char *)from.data, 0, from.stride * size},
                     &(lw_grid){(char *)to.data, 0, to.stride * size});
}

static void start_blocks(blocks *b, lw_type type, lw_vdsp_formula formula, const lw_vector *vectors, size_t n)
{
    b->type = type;
    b->formula = formula;
    b->vectors = vectors;
    b->length = BLOCK_BYTES / lw_size_of(type);
    for (int slot = 0; slot < LW_SLOT_COUNT; slot++) {
        b->slots[slot] = b->buffers[slot];
        if (slot < Y && vectors[slot].data && vectors[slot].stride == 0)
            lw_copy_vector(type, n < b->length ? n : b->length, vectors[slot],
                           (lw_vector){b->buffers[slot], 1});
    }
}

static void run_block(blocks *b, size_t first, size_t count)
{
    for (int slot = 0; slot < LW_VECTOR_COUNT; slot++) {
        if (!b->vectors[slot].data || b->vectors[slot].stride == 0)
            continue;
        const lw_vector part = lw_vector_from(b->type, b->vectors[slot], first);
        if (part.stride == 1)
            b->slots[slot] = (void *)part.data;
        else if (slot < Y)
            lw_copy_vector(b->type, count, part, (lw_vector){b->slots[slot], 1});
    }
    const lw_loops *loops = lw_best_isa()->loops;
    for (size_t i = 0; i < (size_t)b->formula.count; i++) {
        const lw_formula_step *s = &b->formula.steps[i];
        loops->op[s->op][lw_lane_of(b->type)](count, b->slots[s->from[0]], b->slots[s->from[1]],
                                              b->slots[s->from[2]], b->slots[s->to], NULL);
    }
    for (int slot = Y; slot <= Z; slot++)
        if (b->vectors[slot].data && b->vectors[slot].stride != 1)
            lw_copy_vector(b->type, count, (lw_vector){b->slots[slot], 1},
                           lw_vector_from(b->type, b->vectors[slot], first));
}

void lw_map_formula(lw_type type, lw_vdsp_formula formula, const lw_vector *vectors, size_t n)
{
    blocks b;
    start_blocks(&b, type, formula, vectors, n);
    lw_float_modes modes = lw_float_modes_enter();
    for (size_t at = 0; at < n; at += b.length)
        run_block(&b, at, n - at < b.length ? n - at : b.length);
    lw_float_modes_leave(modes);
}

lw_number lw_reduce_formula(int op, lw_type type, lw_vdsp_formula formula, const lw_vector *vectors, size_t n)
{
    const lw_type held = op != LW_ID_argmax ? type : type == LW_F32 ? LW_I32 : LW_I64;
    const int terms = formula.count > 0 ? Y : A;
    lw_number result = {.index = 0};
    if (n == 0 || (terms == A && vectors[A].stride == 1)) {
        lw_plain_reduce(lw_best_isa(), op, held, n, vectors[A].data, &result);
        return result;
    }
    blocks b;
    start_blocks(&b, type, formula, vectors, n);
    lw_float_modes modes = lw_float_modes_enter();
    if (n <= b.length) {
        run_block(&b, 0, n);
        lw_plain_reduce(lw_best_isa(), op, held, n, b.slots[terms], &result);
    } else {
        lw_plain_tally row;
        lw_plain_tally_start(&row, lw_best_isa()->loops, op, held, n);
        for (size_t at = 0; at < n; at += b.length) {
            size_t count = n - at < b.length ? n - at : b.length;
            run_block(&b, at, count);
            lw_tally_feed(&row.tally, (int64_t)count, b.slots[terms], (ptrdiff_t)lw_size_of(type));
        }
        lw_tally_finish(&row.tally, &result);
    }
    lw_float_modes_leave(modes);
    return result;
}
