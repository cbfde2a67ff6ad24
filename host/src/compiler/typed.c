#include "compiler/typed.h"
#include "compiler/build.h"
#include "compiler/infer.h"
#include "language/nearest.h"
#include <stdlib.h>
#include <string.h>

/* Gradients of gradients can ask again and again for values that exist, which the limit on values misses. */
enum { MAX_WORK = 80 * LW_MAX_VALUES };

lw_status lw_typed_start(lw_typed *t, const lw_request *request, const lw_target *target)
{
    *t = (lw_typed){.request = request,
                    .target = target,
                    .values = LW_POOL(lw_value, offsetof(lw_value, shape)),
                    .sections = LW_POOL(lw_section, sizeof(lw_section)),
                    .terms = LW_POOL(lw_term_record, offsetof(lw_term, b) + sizeof(lw_extent)),
                    .checks = LW_POOL(lw_check_origin, sizeof(int)),
                    .examples = LW_POOL(int64_t, 0),
                    .guards = LW_POOL(lw_guard, offsetof(lw_guard, is_preference))};
    t->reads_input = lw_typed_allocate(t, (size_t)request->input_count, sizeof *t->reads_input);
    lw_extent_constant(t, 0);
    lw_extent_constant(t, 1);
    lw_typed_section(t, (lw_section){0});
    lw_typed_add(t, (lw_value){.kind = LW_VALUE_CONSTANT, .type = LW_F32});
    /* First, so that they stand for whatever they are found to equal. */
    for (int i = 0; i < request->input_count; i++)
        for (int axis = 0; request->inputs[i] && axis < request->inputs[i]->rank; axis++)
            lw_extent_of_input(t, LW_TERM_DIMENSION, i, axis);
    return t->status;
}

void lw_typed_free(lw_typed *t)
{
    lw_formulas_free(t->formulas);
    free(t->reads_input);
    lw_pool *pools[] = {&t->values, &t->sections, &t->terms, &t->examples,
                        &t->guards, &t->settled,  &t->checks};
    for (size_t i = 0; i < sizeof pools / sizeof(lw_pool *); i++)
        lw_pool_free(pools[i]);
}

void lw_typed_spend(lw_typed *t, int work)
{
    t->work += work;
    if (t->work > MAX_WORK || t->values.count >= LW_MAX_VALUES)
        lw_typed_fail(t, LW_ERR_UNSUPPORTED,
                      "with its gradients expanded, the program is larger than the limit of %d values",
                      LW_MAX_VALUES);
}

int lw_typed_keep(lw_typed *t, lw_pool *pool, const void *item)
{
    int index = lw_typed_ok(t) ? lw_pool_add(pool, item) : 0;
    return index >= 0 ? index : lw_typed_fail(t, LW_ERR_MEMORY, "out of memory");
}

void *lw_typed_allocate(lw_typed *t, size_t count, size_t size)
{
    void *memory = lw_typed_ok(t) ? calloc(count ? count : 1, size) : NULL;
    if (!memory)
        lw_typed_fail(t, LW_ERR_MEMORY, "out of memory");
    return memory;
}

static bool is_rounded(const lw_typed *t, const lw_value *value)
{
    if (!lw_is_narrow_float(value->type) || value->kind == LW_VALUE_INPUT || value->kind == LW_VALUE_UPDATE ||
        value->kind == LW_VALUE_EMPTY)
        return true;
    if (value->kind == LW_VALUE_CAST)
        return value->variant;
    return (lw_is_view(value->kind) || value->kind == LW_VALUE_GATHER) &&
           lw_value_at(t, value->arg[0])->is_rounded;
}

static bool has_complex(const lw_typed *t, const lw_value *value)
{
    if (value->kind == LW_VALUE_TUPLE && value->id > 0)
        return lw_value_at(t, value->arg[0])->has_complex || lw_value_at(t, value->arg[1])->has_complex;
    return lw_is_complex(value->type) || value->type == LW_UNTYPED_COMPLEX;
}

int lw_typed_add_integer(lw_typed *t, lw_value value, lw_extent as_extent)
{
    lw_typed_spend(t, 4);
    value.as_extent = as_extent;
    value.is_rounded = is_rounded(t, &value);
    value.has_complex = lw_typed_ok(t) && has_complex(t, &value);
    return lw_typed_keep(t, &t->values, &value);
}

int lw_typed_add(lw_typed *t, lw_value value) { return lw_typed_add_integer(t, value, LW_NO_EXTENT); }

lw_value lw_typed_derive(const lw_typed *t, lw_value_kind kind, int value)
{
    return (lw_value){.kind = (uint8_t)kind,
                      .type = (uint8_t)lw_type_of(t, value),
                      .arg_count = 1,
                      .arg = {value},
                      .shape = lw_shape_of(t, value)};
}

int lw_typed_mark(lw_typed *t, int value, lw_mark mark, int id)
{
    lw_value marked = lw_typed_derive(t, LW_VALUE_MARK, value);
    marked.variant = (uint8_t)mark;
    marked.id = id;
    return lw_typed_add(t, marked);
}

int lw_without_marks(const lw_typed *t, int value)
{
    while (lw_kind_of(t, value) == LW_VALUE_MARK)
        value = lw_value_at(t, value)->arg[0];
    return value;
}

lw_section lw_whole(lw_shape shape)
{
    lw_section section = {.shape = shape};
    for (int axis = 0; axis < shape.rank; axis++)
        section.step[axis] = LW_ONE;
    return section;
}

int lw_typed_section(lw_typed *t, lw_section section) { return lw_typed_keep(t, &t->sections, &section); }

/* An input that nobody binds is most often a slip in the text, so this points there. */
static int refuse_unbound(lw_typed *t, int input)
{
    const lw_graph *graph = t->request->graph;
    lw_nearest nearest = {.unknown = lw_listed_name(graph, &graph->inputs, input)->text};
    for (int i = 0; i < graph->names.count; i++) {
        const lw_name *name = lw_name_at(graph, i);
        if (name->input < 0 ? strcmp(name->text, LW_BARE_OUTPUT) != 0
                            : t->request->inputs[name->input] != NULL)
            lw_nearest_offer(&nearest, name->text);
    }
    for (int node = 0; node < graph->nodes.count; node++)
        if (lw_node_at(graph, node)->kind == LW_NODE_INPUT && lw_node_at(graph, node)->id == input)
            t->at = lw_node_at(graph, node)->at;
    if (!nearest.best)
        return lw_typed_fail(t, LW_ERR_ARGUMENT, "the input '%s' is not bound", nearest.unknown);
    return lw_typed_fail(t, LW_ERR_ARGUMENT, "the input '%s' is not bound; the nearest known name is '%s'",
                         nearest.unknown, nearest.best);
}

int lw_typed_input(lw_typed *t, int input)
{
    const lw_array *array = t->request->inputs[input];
    if (!array)
        return refuse_unbound(t, input);
    t->reads_input[input] = true;
    lw_value value = {
        .kind = LW_VALUE_INPUT, .id = input, .type = (uint8_t)array->type, .shape.rank = array->rank};
    for (int axis = 0; axis < array->rank; axis++)
        value.shape.extent[axis] =
            lw_extent_of_input(t, LW_TERM_DIMENSION, lw_named_part(t->request->other_inputs, input), axis);
    bool is_extent = array->rank == 0 && lw_is_integer(array->type);
    int index = lw_typed_add_integer(
        t, value, is_extent ? lw_extent_of_input(t, LW_TERM_INPUT, input, 0) : LW_NO_EXTENT);
    return array->flags & LW_ARRAY_UNTYPED ? lw_typed_untyped(t, index) : index;
}

int lw_namesake(const lw_request *request, int output)
{
    int input =
        lw_name_at(request->graph, lw_node_at(request->graph, request->output_nodes[output])->id)->input;
    bool is_imaginary = lw_named_part(request->other_outputs, output) != output;
    return input >= 0 && is_imaginary ? lw_other_part(request->other_inputs, input) : input;
}

const char *lw_typed_type_name(lw_type type) { return type == LW_UNTYPED ? "a float" : lw_type_name(type); }
