#include "cpu/walk.h"
#include "tree.h"
#include <stdlib.h>

enum {
    SHORT_ROW = 64,          /* a tile takes whole rows, so positions take in axes up to this many elements */
    TINY_ROW = 4,            /* up to here, gathering across rows beats folding a vector for each */
    NARROWEST_GROUP = 64,    /* across rows, fewer would waste much of each read from memory */
    LONG_LINE_BYTES = 384,   /* a turn for each line costs less than packing them */
    LONG_SLICE_BYTES = 2048, /* a gather packs its lines anyway */
    LARGE_TILE = 1 << 14,    /* where the tile needs no buffer, or memory gives it only in short runs */
    TRANSPOSED_HEIGHT = 64,
    WIDE_GROUP = 1024, /* the lanes of a block for so many rows are more than the near caches hold */

    SMALL_BAND = 256 /* in elements; groups run across the ends of smaller ones */
};

/* Some of the plan's axes, outermost first. */
typedef struct axis_list {
    int count, axes[LW_MAX_RANK];
} axis_list;

static void list_axes(axis_list *list, int first, int end)
{
    list->count = end - first;
    for (int i = 0; i < LW_MAX_RANK; i++)
        list->axes[i] = first + i;
}

/* An axis along which some operand is contiguous, or is one part of complex numbers, while it jumps between
 * cache lines along the last; or -1. */
static int transposed_axis(const lw_stage *stage, const lw_plan *plan)
{
    for (int64_t near = 1; near <= 2; near++)
        for (int i = 0; i < plan->operand_count; i++) {
            const int64_t *strides = plan->operands[i].strides;
            if (!lw_is_element_array(stage, i) || llabs(strides[plan->rank - 1]) <= near)
                continue;
            for (int axis = 0; axis < plan->rank - 1; axis++)
                if (llabs(strides[axis]) == near)
                    return axis;
        }
    return -1;
}

/* Returns the transposed axis, which is then the last of the rows, or -1. */
static int split_map(const lw_stage *stage, const lw_plan *plan, axis_list *rows, axis_list *positions)
{
    int transposed = plan->rank > 1 ? transposed_axis(stage, plan) : -1;
    int split = plan->rank > 0 ? plan->rank - 1 : 0;
    while (split > 1 && split - 1 > transposed && lw_plan_extent(plan, split - 1, plan->rank) <= SHORT_ROW)
        split--;
    list_axes(rows, 0, split);
    list_axes(positions, split, plan->rank);
    for (int i = transposed; i >= 0 && i < split; i++)
        rows->axes[i] = i + 1 < split ? i + 1 : transposed;
    return transposed;
}

static void merge_axes(lw_merged_axes *merged, const lw_plan *plan, const axis_list *list,
                       const int64_t *strides, int64_t scale)
{
    merged->rank = 1;
    merged->shape[0] = 1;
    merged->strides[0] = 0;
    for (int i = 0; i < list->count; i++) {
        int64_t extent = plan->shape[list->axes[i]], stride = strides[list->axes[i]] * scale, span;
        int last = merged->rank - 1;
        if (i > 0 && (__builtin_mul_overflow(stride, extent, &span) || span != merged->strides[last]))
            merged->shape[last = merged->rank++] = 1;
        merged->shape[last] *= extent;
        merged->strides[last] = stride;
    }
}

static void describe_operand(lw_cpu_walk *walk, const lw_plan *plan, int index, const axis_list *rows,
                             const axis_list *positions)
{
    const lw_plan_operand *operand = &plan->operands[index];
    const lw_stage_operand *kind = &walk->kernel->stage->operands[index];
    lw_access *access = &walk->operands[index];
    bool is_index = kind->role == LW_ROLE_INDEX;
    access->data = is_index ? NULL : operand->data;
    access->offset = operand->offset;
    access->size = is_index ? 8 : (int64_t)lw_size_of(kind->type);
    access->partner = -1;
    access->streams = access->buffered = access->is_upper = false;
    access->indexed_extent = operand->indexed_extent;
    access->indexed_stride = operand->strides[LW_INDEXED_AXIS] * access->size;
    /* The tile of a row-level operand is one line of rows. */
    bool rows_inside = walk->across || kind->level != LW_LEVEL_ELEMENT;
    int64_t scale = is_index ? 1 : access->size;
    merge_axes(&access->outer, plan, rows_inside ? positions : rows, operand->strides, scale);
    merge_axes(&access->inner, plan, rows_inside ? rows : positions, operand->strides, scale);
}

static bool lies_just_below(const lw_cpu_walk *walk, const lw_plan *plan, int lower, int upper)
{
    const lw_stage *stage = walk->kernel->stage;
    const lw_access *a = &walk->operands[lower], *b = &walk->operands[upper];
    return b->partner < 0 && lw_is_element_array(stage, upper) && a->size == b->size &&
           stage->operands[lower].role == stage->operands[upper].role &&
           (uintptr_t)a->data + (uintptr_t)(a->offset + a->size) ==
               (uintptr_t)b->data + (uintptr_t)b->offset &&
           memcmp(plan->operands[lower].strides, plan->operands[upper].strides,
                  (size_t)plan->rank * sizeof(int64_t)) == 0;
}

/* Returns whether there are any. */
static bool find_partners(lw_cpu_walk *walk, const lw_plan *plan)
{
    bool found = false;
    for (int i = 0; i < plan->operand_count; i++) {
        lw_access *lower = &walk->operands[i];
        int64_t along = lw_last_stride(&lower->inner), pair = 2 * lower->size;
        if (lower->size < 4 || !lw_is_element_array(walk->kernel->stage, i) ||
            (along != pair && (along < pair || lw_last_stride(&lower->outer) != pair)))
            continue;
        for (int j = 0; j < plan->operand_count && lower->partner < 0; j++)
            if (lies_just_below(walk, plan, i, j)) {
                lower->partner = j;
                walk->operands[j].partner = i;
                walk->operands[j].is_upper = found = true;
            }
    }
    return found;
}

/* Whether some operand's lines are not contiguous in memory. */
static bool has_scattered_lines(const lw_cpu_walk *walk)
{
    const lw_stage *stage = walk->kernel->stage;
    for (int i = 0; i < stage->operand_count; i++) {
        const lw_access *access = &walk->operands[i];
        if (stage->operands[i].level == LW_LEVEL_ELEMENT && !stage->operands[i].is_indexed &&
            (!access->data || access->inner.rank > 1 ||
             (access->inner.strides[0] != access->size && access->inner.strides[0] != 0)))
            return true;
    }
    return false;
}

static bool is_long_line(const lw_cpu_walk *walk, int64_t elements)
{
    return elements >=
           (walk->kernel->takes_slices ? LONG_SLICE_BYTES : LONG_LINE_BYTES) / walk->kernel->value_size;
}

static void tile_along(lw_cpu_walk *walk, int64_t tile)
{
    walk->tile_length = lw_most(1, lw_least(walk->length, tile));
    walk->group =
        walk->band == 1 ? 1 : lw_least(lw_least(walk->band, LW_WIDEST_GROUP), tile / walk->tile_length);
}

static void tile_map(lw_cpu_walk *walk, int64_t transposed_extent, bool gathers)
{
    int64_t large = lw_least(LARGE_TILE, walk->kernel->largest_tile);
    if (transposed_extent == 0) {
        tile_along(walk, gathers || !is_long_line(walk, walk->length) ? walk->kernel->tile : large);
        return;
    }
    walk->tile_length = lw_least(
        walk->length, lw_power_of_two_within(large / lw_least(TRANSPOSED_HEIGHT, transposed_extent)));
    walk->group = lw_least(lw_least(walk->band, LW_WIDEST_GROUP), large / walk->tile_length);
}

/* The layout of the largest operand decides. */
static bool runs_across(const lw_stage *stage, const lw_plan *plan)
{
    if (plan->kept_rank == 0 || lw_plan_row_length(plan) <= TINY_ROW)
        return plan->kept_rank > 0;
    bool across = false;
    for (int64_t i = 0, most = 0; i < plan->operand_count; i++) {
        const int64_t *strides = plan->operands[i].strides;
        int64_t between_rows = llabs(strides[plan->kept_rank - 1]), in_row = llabs(strides[plan->rank - 1]);
        int64_t elements = lw_is_element_array(stage, (int)i) ? lw_distinct_elements(plan, (int)i) : 0;
        if (elements > most)
            across = between_rows != 0 && (between_rows < in_row || in_row == 0);
        most = lw_most(most, elements);
    }
    return across;
}

static size_t tally_bytes(const lw_cpu_walk *walk)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    lw_tally_limits limits = lw_walk_tally_limits(walk);
    lw_arena arena = {0};
    lw_tally tally;
    for (int i = 0; i < kernel->reduction_count; i++)
        lw_tally_init(&tally, kernel->loops, kernel->reductions[i].kind, &limits, &arena);
    return arena.used;
}

static void tile_across(lw_cpu_walk *walk, const lw_plan *plan, int threads)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    int64_t length = lw_most(1, walk->length);
    /* Lines that go straight from memory into a fold need no room in the cache. */
    bool only_folds =
        kernel->stage->pass_count == 1 && kernel->recomputing.lists[lw_element_list(0)].cost == 0;
    int64_t tile = only_folds ? lw_least(LARGE_TILE, kernel->largest_tile) : kernel->tile;
    int64_t widest = lw_least(LW_WIDEST_GROUP, length <= TINY_ROW ? kernel->tile / TINY_ROW : tile / 2);
    /* Passes after the first should find the group in the cache, and short rows cannot be split. */
    if (kernel->stage->pass_count > 1)
        widest = lw_least(widest, LW_CACHED_BYTES / kernel->value_size / length);
    if (length < 2 * (int64_t)threads * LW_TREE_BLOCK && threads > 1)
        widest = lw_least(widest, walk->rows / threads);
    walk->group = lw_least(lw_power_of_two_within(lw_most(widest, NARROWEST_GROUP)), walk->band);
    for (;; walk->group = lw_power_of_two_within(walk->group - 1)) {
        walk->by_lane = !kernel->seeks_position &&
                        (walk->group >= WIDE_GROUP || (is_long_line(walk, walk->group) &&
                                                       (length <= LW_TREE_LANES || !kernel->follows_tree)));
        walk->tile_length =
            lw_least(length, lw_power_of_two_within((walk->by_lane ? tile : kernel->tile) / walk->group));
        if (walk->by_lane && walk->tile_length < length && plan->rank - plan->kept_rank > 1)
            walk->tile_length = 1;
        if (walk->group == 1 || tally_bytes(walk) <= LW_TALLY_BYTES)
            return;
    }
}

/* The length of the runs into which some operand's row falls, if that is contiguous across them; else 0. */
static int64_t transposed_run(const lw_cpu_walk *walk)
{
    for (int i = 0; i < walk->kernel->stage->operand_count; i++) {
        const lw_merged_axes *inner = &walk->operands[i].inner;
        if (lw_is_element_array(walk->kernel->stage, i) && inner->rank > 1 &&
            inner->strides[inner->rank - 2] == walk->operands[i].size && lw_last_stride(inner) != 0)
            return inner->shape[inner->rank - 1];
    }
    return 0;
}

static void tile_rows(lw_cpu_walk *walk)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    int64_t run = walk->length > kernel->tile ? transposed_run(walk) : 0;
    if (walk->length <= LW_TREE_BLOCK)
        tile_along(walk, kernel->tile);
    else if (run > 0 && run <= kernel->largest_tile / 2)
        walk->tile_length =
            lw_least(walk->length, run * lw_least(lw_most(TRANSPOSED_HEIGHT, kernel->tile / run),
                                                  lw_power_of_two_within(kernel->largest_tile / run)));
    else
        walk->tile_length = lw_least(walk->length, kernel->tile);
    walk->whole_rows = walk->length <= lw_least(walk->tile_length, LW_TREE_BLOCK);
}

static void choose_routine(lw_cpu_walk *walk)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    int64_t kept = kernel->keeping.buffers[LW_FOR_ROWS] * kernel->value_size * walk->group;
    walk->routine =
        kept > 0 && walk->length <= LW_KEPT_BYTES / kept ? &kernel->keeping : &kernel->recomputing;
}

/* Whether each row is contiguous, and one stride leads through those of a group. */
static bool has_plain_rows(const lw_cpu_walk *walk, const lw_access *access)
{
    return access->inner.rank == 1 && access->inner.strides[0] == access->size &&
           (access->outer.rank == 1 || walk->group == 1 || walk->band != walk->rows);
}

static void choose_folded_terms(lw_cpu_walk *walk)
{
    for (int pass = 0; pass < walk->kernel->stage->pass_count; pass++)
        walk->folds_terms[pass] = !walk->across && walk->routine->lists[lw_element_list(pass)].has_only_terms;
    LW_EACH (const lw_reduction, reduction, walk->routine->reductions)
        if (walk->folds_terms[reduction->pass])
            walk->folds_terms[reduction->pass] = has_plain_rows(walk, &walk->operands[reduction->terms_of]);
}

void lw_size_buffers(const lw_cpu_kernel *kernel, int64_t turn, int64_t group, int64_t tile, int64_t kept,
                     size_t *bytes)
{
    const int64_t elements[LW_CAPACITY_COUNT] = {
        [LW_FOR_TURN] = turn, [LW_FOR_GROUP] = group, [LW_FOR_TILE] = tile, [LW_FOR_ROWS] = kept};
    for (int capacity = 0; capacity < LW_CAPACITY_COUNT; capacity++)
        bytes[capacity] = ((size_t)(elements[capacity] *
                                    (capacity < LW_FOR_TILE ? kernel->widest_size : kernel->value_size)) /
                               LW_CACHE_LINE +
                           1) *
                          LW_CACHE_LINE;
    bytes[LW_FOR_STRIP] = (size_t)kernel->strip_bytes;
}

static int64_t extent_of(const lw_plan *plan, const axis_list *list)
{
    int64_t extent = 1;
    for (int i = 0; i < list->count; i++)
        extent *= plan->shape[list->axes[i]];
    return extent;
}

void lw_walk_plan(lw_cpu_walk *walk, const lw_cpu_kernel *kernel, const lw_plan *plan, int threads,
                  lw_access *operands)
{
    memset(walk, 0, offsetof(lw_cpu_walk, prefetched));
    walk->kernel = kernel;
    walk->operands = operands;
    axis_list rows, positions;
    list_axes(&rows, 0, plan->kept_rank);
    list_axes(&positions, plan->kept_rank, plan->rank);
    int transposed = lw_reduces(kernel->stage) ? -1 : split_map(kernel->stage, plan, &rows, &positions);
    walk->across = lw_reduces(kernel->stage) && runs_across(kernel->stage, plan);
    walk->rows = extent_of(plan, &rows);
    walk->length = extent_of(plan, &positions);
    int64_t adjacent = rows.count > 0 ? plan->shape[rows.axes[rows.count - 1]] : 1;
    walk->band = adjacent * walk->length >= SMALL_BAND ? adjacent : walk->rows;
    for (int i = 0; i < plan->operand_count; i++)
        describe_operand(walk, plan, i, &rows, &positions);

    bool has_pairs = find_partners(walk, plan), gathers = has_scattered_lines(walk);
    walk->group = 1;
    if (!lw_reduces(kernel->stage) && has_pairs && transposed < 0)
        tile_along(walk, kernel->turn); /* so that the parts stay in the first-level cache */
    else if (!lw_reduces(kernel->stage))
        tile_map(walk, transposed < 0 ? 0 : plan->shape[transposed], gathers);
    else if (walk->across)
        tile_across(walk, plan, threads);
    else
        tile_rows(walk);
    walk->by_line = walk->across ? is_long_line(walk, walk->group)
                                 : walk->group == 1 || is_long_line(walk, walk->tile_length);
    walk->groups_in_band = lw_divide_up(walk->band, walk->group);
    walk->group_count =
        walk->band == walk->rows ? walk->groups_in_band : walk->rows / walk->band * walk->groups_in_band;
    choose_routine(walk);
    choose_folded_terms(walk);
    lw_plan_traffic(walk, plan, gathers);
    int64_t tile = walk->group * walk->tile_length;
    lw_size_buffers(kernel, lw_least(walk->turn, tile), walk->group, tile,
                    walk->routine == &kernel->keeping ? walk->group * walk->length : 0, walk->buffer_bytes);
}
