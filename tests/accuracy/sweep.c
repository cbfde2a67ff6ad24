/* The command that measures accuracy. docs/internals/accuracy-method.md has the method. */
#include "accuracy/every_f32.h"
#include "accuracy/records.h"
#include "accuracy/samples.h"
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const char usage[] =
    "usage: sweep [OP...] [TYPE...] [OPTION...]\n"
    "Prints the worst error of each op (default: all) in each type (default: f32 and f64; with --full, f16 "
    "and\n"
    "bf16 too), on the best instruction set that LANEWISE_CPU allows. Exits with 1 if one is out of bounds.\n"
    "  --samples N       how many inputs to draw (default 100000)\n"
    "  --range LOW,HIGH  only inputs in this range, once per argument; all of them for a one-argument f32 "
    "op\n"
    "  --same-bits       also compare all instruction sets on a sample\n"
    "  --full            every input for one argument of 32 bits or fewer, else 10^7 samples\n"
    "  --record          --full, and write the result to tests/accuracy/records/\n"
    "  --stale           only ops and types whose record is missing or out of date\n"
    "  --table           write the records as the table in docs/accuracy.md\n";

enum { FULL_SAMPLES = 10000000, WRONG_USAGE = 2 };

typedef struct options {
    bool ops[LW_OP_ID_LIMIT], any_op;
    unsigned types;
    uint64_t samples;
    spread ranges[3];
    int range_count;
    bool same_bits, full, record, stale, table;
} options;

static bool parse_range(const char *argument, options *o)
{
    char *comma, *end = NULL;
    double low = strtod(argument, &comma), high = *comma == ',' ? strtod(comma + 1, &end) : NAN;
    if (!end || *end || !(low <= high) || o->range_count == 3)
        return false;
    o->ranges[o->range_count++] = between(low, high);
    return true;
}

static bool parse_name(const char *name, options *o)
{
    const lw_op_info *info = lw_op_find(name);
    if (info && !info->is_reduction)
        return o->ops[info->op] = o->any_op = true;
    if (!type_named(name))
        (void)fprintf(stderr, "sweep: '%s' is neither an elementwise op nor a type\n", name);
    o->types |= 1U << type_named(name);
    return type_named(name) != 0;
}

static bool parse_options(int argc, char **argv, options *o)
{
    static const struct option known[] = {{"samples", 1, NULL, 'n'},   {"range", 1, NULL, 'r'},
                                          {"same-bits", 0, NULL, 'b'}, {"full", 0, NULL, 'f'},
                                          {"record", 0, NULL, 'w'},    {"stale", 0, NULL, 's'},
                                          {"table", 0, NULL, 't'},     {0}};
    for (int c; (c = getopt_long(argc, argv, "-", known, NULL)) != -1;) {
        if (c == '?' || (c == 1 && !parse_name(optarg, o)) || (c == 'r' && !parse_range(optarg, o)))
            return false;
        if (c == 'n') {
            double count = strtod(optarg, NULL);
            if (!(count >= 1 && count < 1e18))
                return false;
            o->samples = (uint64_t)count;
        }
        o->same_bits |= c == 'b';
        o->full |= c == 'f' || c == 'w';
        o->record |= c == 'w';
        o->stale |= c == 's';
        o->table |= c == 't';
    }
    if (!o->types)
        o->types = 1U << LW_F32 | 1U << LW_F64 | (o->full ? 1U << LW_F16 | 1U << LW_BF16 : 0);
    if (o->full && o->samples < FULL_SAMPLES)
        o->samples = FULL_SAMPLES;
    return !(o->full && o->range_count > 0);
}

static void judge_f32_range(const subject *s, double low, double high, verdict *v)
{
    if (low < 0)
        judge_every_f32(s, bits_of(LW_F32, high < 0 ? high : -0.0), bits_of(LW_F32, low), v);
    if (high >= 0)
        judge_every_f32(s, bits_of(LW_F32, low > 0 ? low : 0.0), bits_of(LW_F32, fabs(high)), v);
}

static verdict judge(const subject *s, const places *p, const options *o)
{
    bool ranged = o->range_count > 0;
    if (input_bits(s) <= 16 && !ranged)
        return judge_every_input(s);
    if (s->type != LW_F32 || s->row->info.input_count > 1 || !(o->full || ranged))
        return judge_sample(s, p, o->samples);
    /* Starting from a sample's worst error spares MPFR the climb to it. */
    verdict v = judge_sample(s, p, 100000);
    v.count = 0;
    v.exhaustive = true;
    if (ranged)
        judge_f32_range(s, o->ranges[0].p, o->ranges[0].q, &v);
    else
        judge_every_f32(s, 0, UINT32_MAX, &v);
    return v;
}

static bool sweep(const subject *s, const options *o)
{
    places p = places_of(s);
    if (o->range_count > 0) {
        p.count = 0;
        aim_triple(&p, o->ranges[0], o->ranges[1], o->ranges[2], NULL);
    }
    verdict v = judge(s, &p, o);
    bool passed = v.error <= bound_of(s);
    printf("%s %-10s %-4s %.4f of %g ULP, %" PRIu64 " %s", passed ? "ok  " : "FAIL", s->row->info.name,
           lw_type_name(s->type), v.error, bound_of(s), v.count, v.exhaustive ? "in turn" : "samples");
    printf(v.error > 0 ? ": %s\n" : "\n", trial_text(s, &v.worst).chars);

    trial different;
    const lw_isa *isa = o->same_bits ? find_different_isa(s, &p, o->samples, &different) : NULL;
    if (isa)
        printf("FAIL %s differs from %s: %s\n", isa->name, s->isa->name, trial_text(s, &different).chars);
    (void)fflush(stdout);
    if (passed && !isa && o->record && lw_is_float(s->type) && !write_record(s, &v)) {
        perror("sweep: cannot write the record");
        return false;
    }
    return passed && !isa;
}

static bool is_wanted(const subject *s, const options *o)
{
    const lw_op_info *info = &s->row->info;
    if (info->is_reduction || (o->any_op && !o->ops[info->op]) || !((o->types & info->types) >> s->type & 1))
        return false;
    record r;
    return !o->stale || !read_record(s, &r) || r.digest != results_digest(s);
}

/* The table ends the page, and everything from its first line on is replaced. */
static bool write_table(void)
{
    static char page[1 << 16];
    const char *path = SOURCE_DIR "/docs/accuracy.md";
    FILE *file = fopen(path, "r");
    char *table = NULL;
    if (file) {
        page[fread(page, 1, sizeof page - 1, file)] = 0;
        table = strstr(page, "| Function | Type |");
        (void)fclose(file);
    }
    file = table ? fopen(path, "w") : NULL;
    if (!file) {
        (void)fprintf(stderr, "sweep: cannot replace the table in %s\n", path);
        return false;
    }
    (void)fprintf(file, "%.*s", (int)(table - page), page);
    print_table(file);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    options o = {.samples = 100000};
    if (!parse_options(argc, argv, &o)) {
        (void)fputs(usage, stderr);
        return WRONG_USAGE;
    }
    bool passed = true;
    for (size_t i = 0; lw_op_at(i) && (o.record || !o.table); i++)
        for (lw_type type = LW_BOOL; type <= LW_F64; type++) {
            subject s = {lw_public_op(lw_op_at(i)->op), type, lw_best_isa()};
            if (is_wanted(&s, &o))
                passed &= sweep(&s, &o);
        }
    return passed && (!o.table || write_table()) ? EXIT_SUCCESS : EXIT_FAILURE;
}
