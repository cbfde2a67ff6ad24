#include "accuracy/records.h"
#include "support/random.h"
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

uint64_t results_digest(const subject *s)
{
    uint64_t random = 0, digest = 0;
    trial trials[BATCH];
    for (int batch = 0; batch < 32; batch++) {
        for (int i = 0; i < BATCH; i++)
            for (int k = 0; k < s->row->info.input_count; k++) {
                lw_type type = input_type(s, k);
                double moderate = ldexp(random_between(&random, -1, 1), batch / 2 - 4);
                trials[i].in[k] = batch % 2 ? bits_of(type, moderate) : random_bits(&random) & all_bits(type);
            }
        run_trials(s, BATCH, trials);
        for (int i = 0; i < 2 * BATCH; i++) {
            digest ^= trials[i / 2].out[i % 2];
            digest = random_bits(&digest);
        }
    }
    return digest;
}

static FILE *open_records(const subject *s, const char *mode)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tests/accuracy/records/%s.txt", SOURCE_DIR, s->row->info.name);
    return fopen(path, mode);
}

static bool parse_record(const subject *s, char *line, record *out)
{
    enum { TYPE, ERROR, METHOD, COUNT, DIGEST, INPUTS };
    const char *fields[INPUTS + 3] = {"", "", "", "", "", "", "", ""};
    char *rest = NULL;
    for (int i = 0; i < INPUTS + s->row->info.input_count; i++) {
        fields[i] = strtok_r(i ? NULL : line, " \n", &rest);
        if (!fields[i] || type_named(fields[TYPE]) != s->type)
            return false;
    }
    *out = (record){.verdict = {.error = strtod(fields[ERROR], NULL),
                                .count = strtoull(fields[COUNT], NULL, 10),
                                .exhaustive = strcmp(fields[METHOD], "exhaustive") == 0},
                    .digest = strtoull(fields[DIGEST], NULL, 16)};
    for (int i = 0; i < 3 && i < s->row->info.input_count; i++)
        out->verdict.worst.in[i] = bits_of(input_type(s, i), strtod(fields[INPUTS + i], NULL));
    return true;
}

bool read_record(const subject *s, record *out)
{
    FILE *file = open_records(s, "r");
    if (!file)
        return false;
    bool found = false;
    for (char line[256]; !found && fgets(line, sizeof line, file);)
        found = parse_record(s, line, out);
    (void)fclose(file);
    return found;
}

static const char *method_of(const verdict *v) { return v->exhaustive ? "exhaustive" : "sampled"; }

static void print_record(FILE *file, const subject *s, const record *r)
{
    const verdict *v = &r->verdict;
    (void)fprintf(file, "%-4s %.5f %-10s %10" PRIu64 " %016" PRIx64, lw_type_name(s->type), v->error,
                  method_of(v), v->count, r->digest);
    for (int i = 0; i < s->row->info.input_count; i++)
        (void)fprintf(file, " %s", element_text(input_type(s, i), v->error > 0 ? v->worst.in[i] : 0).chars);
    (void)fputc('\n', file);
}

bool write_record(const subject *s, const verdict *v)
{
    record records[LW_TYPE_LIMIT] = {0};
    subject each = *s;
    for (each.type = LW_F16; each.type <= LW_F64; each.type++)
        read_record(&each, &records[each.type]);
    records[s->type] = (record){*v, results_digest(s)};

    FILE *file = open_records(s, "w");
    if (!file)
        return false;
    (void)fputs(
        "# Written by `sweep --record`: type, worst error in ULPs, method, inputs, digest, worst input.\n",
        file);
    for (each.type = LW_F16; each.type <= LW_F64; each.type++)
        if (records[each.type].verdict.count > 0)
            print_record(file, &each, &records[each.type]);
    return fclose(file) == 0;
}

static void print_row(FILE *out, const subject *s)
{
    record r;
    (void)fprintf(out, "| `%s` | %s | %g | ", s->row->info.name, lw_type_name(s->type), bound_of(s));
    if (!read_record(s, &r)) {
        (void)fputs("| | not swept |\n", out);
        return;
    }
    (void)fprintf(out, "%.4f | ", r.verdict.error);
    for (int i = 0; i < s->row->info.input_count; i++)
        (void)fprintf(out, "%s`%s`", i ? ", " : "", element_text(s->type, r.verdict.worst.in[i]).chars);
    (void)fprintf(out, " | %s |\n", method_of(&r.verdict));
}

/* An op that is fixed to the bit has no worst input, so the types that were swept alike share a row. */
static void print_exact_rows(FILE *out, subject s)
{
    const char *const methods[] = {"exhaustive", "sampled", "not swept"};
    for (int m = 0; m < 3; m++) {
        int count = 0;
        for (s.type = LW_F16; s.type <= LW_F64; s.type++) {
            record r;
            if (strcmp(methods[m], read_record(&s, &r) ? method_of(&r.verdict) : "not swept") != 0)
                continue;
            if (count++ == 0)
                (void)fprintf(out, "| `%s` | ", s.row->info.name);
            (void)fprintf(out, "%s%s", count > 1 ? ", " : "", lw_type_name(s.type));
        }
        if (count > 0)
            (void)fprintf(out, " | %s | %s | | %s |\n",
                          s.row->info.accuracy == LW_ACCURACY_FORMULA ? "formula" : "exact",
                          m < 2 ? "none" : "", methods[m]);
    }
}

void print_table(FILE *out)
{
    (void)fputs(
        "| Function | Type | Bound | Worst error seen | Its input | Inputs |\n|---|---|---|---|---|---|\n",
        out);
    for (int exact = 0; exact < 2; exact++)
        for (size_t i = 0; lw_op_at(i); i++) {
            subject s = {.row = lw_public_op(lw_op_at(i)->op), .type = LW_F32};
            if (s.row->info.is_reduction || !lw_op_takes(s.row, s.type) || (bound_of(&s) == 0) != exact)
                continue;
            if (exact)
                print_exact_rows(out, s);
            for (s.type = LW_F16; !exact && s.type <= LW_F64; s.type++)
                print_row(out, &s);
        }
}
