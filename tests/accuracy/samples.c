#include "accuracy/samples.h"
#include "support/random.h"
#include <stdlib.h>

void aim_triple(places *p, spread a, spread b, spread c, relation *relate)
{
    if (p->count == MAX_PLACES)
        abort();
    p->list[p->count++] = (place){{a, b, c}, relate};
}

places places_of(const subject *s)
{
    float_format format = format_of(s->type);
    places p = {.op = s->row->info.op,
                .type = s->type,
                .top = format.max_exponent + 1,
                .normal = format.min_exponent,
                .bottom = format.min_exponent - format.precision + 1,
                .precision = format.precision};
    spread edges = {.kind = EDGES}, small = integers(-70, 70);
    spread sized =
        either_sign(lw_is_float(s->type) ? binades(-8, 8) : binades(0, 8.0 * (double)lw_size_of(s->type)));
    aim_triple(&p, any_bits(), any_bits(), any_bits(), NULL);
    aim_triple(&p, sized, sized, sized, NULL);
    aim_triple(&p, edges, edges, edges, NULL);
    if (s->row->info.input_count > 1) {
        aim_triple(&p, edges, sized, sized, NULL);
        aim_triple(&p, sized, edges, edges, NULL);
    }
    if (!lw_is_float(s->type)) {
        aim_triple(&p, any_bits(), small, small, NULL);
        aim_triple(&p, small, small, small, NULL);
        return p;
    }
    exact_places(&p);
    exponential_places(&p);
    trigonometric_places(&p);
    special_places(&p);
    return p;
}

enum { FLOAT_LANDMARKS = 12, NEIGHBOURS = 3 };

size_t edge_count(lw_type type)
{
    return (size_t)2 * NEIGHBOURS * (lw_is_float(type) ? FLOAT_LANDMARKS : 8 * lw_size_of(type));
}

uint64_t edge_value(lw_type type, size_t index)
{
    bool negative = index % 2;
    uint64_t offset = index / 2 % NEIGHBOURS - 1;
    size_t landmark = index / 2 / NEIGHBOURS;
    if (!lw_is_float(type)) {
        uint64_t magnitude = ((uint64_t)1 << landmark) + offset;
        return (negative ? -magnitude : magnitude) & all_bits(type);
    }
    float_format format = format_of(type);
    double whole = ldexp(1, format.precision), normal = ldexp(1, format.min_exponent);
    const double landmarks[FLOAT_LANDMARKS] = {0,         normal, 0.5,          1,        1.5, 2, 3,
                                               whole / 2, whole,  0.5 / normal, INFINITY, NAN};
    uint64_t sign = negative ? all_bits(type) / 2 + 1 : 0;
    return ((bits_of(type, landmarks[landmark]) + offset) ^ sign) & all_bits(type);
}

static double beside(double point, int precision, uint64_t *random)
{
    double distance = ldexp(point, -2 - random_below(random, precision));
    return point + random_between(random, -1, 1) * distance;
}

/* Floats of a binade are drawn as integers, so that their last bits are random. */
static double in_binades(double low, double high, uint64_t *random)
{
    double exponent = floor(random_between(random, low, high));
    double significand = (double)(random_bits(random) >> 11 | (uint64_t)1 << 52);
    return ldexp(significand, (int)exponent - 52);
}

static double draw_value(spread s, int precision, uint64_t *random)
{
    switch (s.kind) {
    case BETWEEN:
        return fmin(random_between(random, s.p, s.q) + random_between(random, 0, (s.q - s.p) * 0x1p-52), s.q);
    case INTEGERS:
        return floor(random_between(random, s.p, s.q + 1));
    case BINADES:
        return in_binades(s.p, s.q, random);
    case NEAR:
        return beside(s.p, precision, random);
    default: {
        double multiple = s.p * floor(exp2(random_between(random, 0, log2(s.q + 1))));
        return random_below(random, 4) ? beside(multiple, precision, random) : multiple;
    }
    }
}

static uint64_t draw_operand(spread s, lw_type type, uint64_t *random)
{
    if (type == LW_BOOL) /* any byte but 0 is true */
        return random_below(random, 2) ? 0 : (uint64_t)1 << random_below(random, 8);
    if (s.kind == ANY_BITS)
        return random_bits(random) & all_bits(type);
    if (s.kind == EDGES)
        return edge_value(type, random_bits(random) % edge_count(type));
    double value = draw_value(s, lw_is_float(type) ? format_of(type).precision : 32, random);
    return bits_of(type, s.either_sign && random_below(random, 2) ? -value : value);
}

static trial draw_trial(const subject *s, const place *from, uint64_t *random)
{
    trial t = {0};
    int count = s->row->info.input_count;
    for (int i = 0; i < count; i++)
        t.in[i] = draw_operand(from->operands[i], input_type(s, i), random);
    if (from->relate) {
        double x[3] = {0};
        for (int i = 0; i < count; i++)
            x[i] = value_of(input_type(s, i), t.in[i]);
        from->relate(x);
        for (int i = 0; i < count; i++)
            t.in[i] = bits_of(input_type(s, i), x[i]);
    }
    return t;
}

void draw_trials(const subject *s, const places *p, uint64_t *random, trial trials[BATCH])
{
    enum { RUN = 32 };
    int chosen = 0;
    for (int i = 0; i < BATCH; i++) {
        if (i % RUN == 0 || i >= BATCH * 3 / 4)
            chosen = random_below(random, p->count);
        trials[i] = draw_trial(s, &p->list[chosen], random);
    }
}

verdict judge_sample(const subject *s, const places *p, uint64_t count)
{
    verdict v = {0};
    trial trials[BATCH];
    for (uint64_t random = (uint64_t)p->op; v.count < count && isfinite(v.error);) {
        draw_trials(s, p, &random, trials);
        judge_trials(s, BATCH, trials, &v);
    }
    return v;
}

int input_bits(const subject *s)
{
    size_t bytes = 0;
    for (int i = 0; i < s->row->info.input_count; i++)
        bytes += lw_size_of(input_type(s, i));
    return 8 * (int)bytes;
}

verdict judge_every_input(const subject *s)
{
    enum { STEP = 256 };
    verdict v = {.exhaustive = true};
    while (v.count >> input_bits(s) == 0) {
        trial trials[STEP] = {0};
        for (int i = 0; i < STEP; i++) {
            uint64_t bits = v.count + (uint64_t)i;
            for (int k = 0; k < s->row->info.input_count; k++) {
                trials[i].in[k] = bits & all_bits(input_type(s, k));
                bits >>= 8 * lw_size_of(input_type(s, k));
            }
        }
        judge_trials(s, STEP, trials, &v);
    }
    return v;
}

const lw_isa *find_different_isa(const subject *s, const places *p, uint64_t count, trial *different)
{
    trial ours[BATCH], theirs[BATCH];
    for (uint64_t done = 0, random = (uint64_t)p->op; done < count; done += BATCH) {
        draw_trials(s, p, &random, ours);
        run_trials(s, BATCH, ours);
        subject other = *s;
        for (size_t k = 0; (other.isa = lw_isa_at(k)); k++) {
            memcpy(theirs, ours, sizeof theirs);
            run_trials(&other, BATCH, theirs);
            for (int i = 0; i < BATCH; i++)
                if (memcmp(&ours[i], &theirs[i], sizeof(trial)) != 0) {
                    *different = theirs[i];
                    return other.isa;
                }
        }
    }
    return NULL;
}
