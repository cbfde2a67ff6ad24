/* A gradient's bits depend on neither the other outputs of its run nor the shapes that it was built for. */
#include "fixture.h"
#include "support/random.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUT_COUNT = 3, STATEMENTS = 9, NAMES = INPUT_COUNT + STATEMENTS, COLUMNS = 40, ROWS = 4 };

static const char *const names[NAMES] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

static const char *draw_name(uint64_t *state, int defined)
{
    return names[random_below(state, 2) ? defined - 1 : random_below(state, defined)];
}

/* Few kinds of terms, so that statements often share one. */
static void write_expression(FILE *text, uint64_t *state, int defined, int depth)
{
    static const char *const forms[][3] = {{"(", " + ", ")"},
                                           {"(", " * ", ")"},
                                           {"(", " * ", ")"},
                                           {"(", " - ", ")"},
                                           {"sin(", NULL, ")"},
                                           {"erf(", NULL, ")"},
                                           {"mean(", NULL, ", axis=1, keepdims=true)"}};
    if (depth == 0) {
        (void)fputs(random_below(state, 2) ? names[random_below(state, INPUT_COUNT)]
                                           : draw_name(state, defined),
                    text);
        return;
    }
    const char *const *form = forms[random_below(state, LENGTH(forms))];
    for (int side = 0; side < 2 && form[side]; side++) {
        (void)fputs(form[side], text);
        write_expression(text, state, defined, random_below(state, depth));
    }
    (void)fputs(form[2], text);
}

/* The last statement is a gradient, of the first to the third order. */
static char *draw_program(uint64_t *state)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    for (int i = INPUT_COUNT; i < NAMES; i++) {
        bool is_gradient = i == NAMES - 1 || (i % 3 == 2 && random_below(state, 3));
        (void)fprintf(text, is_gradient ? "%s = grad(%s * " : "%s = (%s + ", names[i], draw_name(state, i));
        write_expression(text, state, i, 3);
        (void)fprintf(text, is_gradient ? ", %s)\n" : ")\n", names[random_below(state, INPUT_COUNT)]);
    }
    (void)fclose(text);
    return source;
}

/* Runs on one row a call that was prepared with many in the inputs of `tall`, for the last `count` names. */
static void run(lw_program *program, float values[NAMES][COLUMNS], unsigned tall, int count)
{
    lw_binding bound[NAMES], prepared[NAMES];
    lw_array arrays[NAMES];
    size_t input_count = 0;
    for (const char *name; (name = lw_program_input_at(program, input_count)); input_count++) {
        int i = name[0] - 'a';
        arrays[input_count] = lw_array_2d(LW_F32, values[i], 1, COLUMNS);
        bound[input_count] = (lw_binding){name, arrays[input_count]};
        prepared[input_count] =
            (lw_binding){name, lw_array_2d(LW_F32, NULL, tall >> i & 1 ? ROWS : 1, COLUMNS)};
    }
    for (int i = NAMES - count; i < NAMES; i++) {
        prepared[i].name = names[i];
        assert_ok(lw_program_result(program, prepared, input_count, names[i], &prepared[i].array));
        assert_ok(lw_program_result(program, bound, input_count, names[i], &arrays[i]));
        arrays[i].data = values[i];
    }
    lw_call *call;
    assert_ok(
        lw_program_prepare(program, prepared, input_count, prepared + NAMES - count, (size_t)count, &call));
    assert_ok(lw_call_run(call, arrays, input_count, arrays + NAMES - count, (size_t)count, NULL));
    lw_call_release(call);
}

START_TEST(a_gradient_has_the_same_bits_however_it_is_asked_for)
{
    for (uint64_t seed = 1; seed <= (full_mode() ? 5000 : 150); seed++) {
        uint64_t state = seed;
        char *text = draw_program(&state);
        float values[NAMES][COLUMNS], expected[COLUMNS];
        for (int i = 0; i < INPUT_COUNT * COLUMNS; i++)
            values[i / COLUMNS][i % COLUMNS] = i % COLUMNS ? (float)random_between(&state, -1, 1) : 0;
        lw_program *program;
        assert_ok(lw_program_compile(cpu, text, &program));
        run(program, values, 0, 1);
        memcpy(expected, values[NAMES - 1], sizeof expected);
        for (unsigned way = 1; way < 2 << INPUT_COUNT; way++) {
            memset(values[NAMES - 1], 0xa5, sizeof expected);
            run(program, values, way / 2, way % 2 ? STATEMENTS : 1);
            ck_assert_msg(memcmp(expected, values[NAMES - 1], sizeof expected) == 0, "way %u changes\n%s",
                          way, text);
        }
        lw_program_release(program);
        free(text);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gradient_bits");
    tcase_add_test(add_case_on_cpu(suite, "gradient bits"),
                   a_gradient_has_the_same_bits_however_it_is_asked_for);
    return suite;
}
