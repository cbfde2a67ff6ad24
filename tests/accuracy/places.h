/* Where samples are aimed. Every op is sampled across all exponents and at the edge values; the files in
 * places/ add the places where its family of functions is hard. */
#pragma once
#include "accuracy/elements.h"
#include <math.h>

/* How one operand is drawn. */
typedef struct spread {
    enum { ANY_BITS, EDGES, BETWEEN, BINADES, NEAR, MULTIPLES, INTEGERS } kind;
    double p, q;
    bool either_sign;
} spread;

static inline spread any_bits(void) { return (spread){.kind = ANY_BITS}; }

/* Uniform. */
static inline spread between(double low, double high) { return (spread){BETWEEN, low, high, false}; }
static inline spread integers(double low, double high) { return (spread){INTEGERS, low, high, false}; }

/* From 2^low to 2^high, with a uniform exponent. */
static inline spread binades(double low, double high) { return (spread){BINADES, low, high, false}; }

/* On both sides of a point, at every scale from 0 ULP to a quarter of its size. */
static inline spread near(double point) { return (spread){NEAR, point, 0, false}; }

/* Near k * step, for an integer k from 1 to `count` of any size. */
static inline spread multiples(double step, double count) { return (spread){MULTIPLES, step, count, false}; }

static inline spread either_sign(spread s) { return (spread){s.kind, s.p, s.q, true}; }

/* Rewrites drawn operands in terms of each other. They are rounded to the type before and after. */
typedef void relation(double x[3]);

typedef struct place {
    spread operands[3];
    relation *relate;
} place;

enum { MAX_PLACES = 64 };

typedef struct places {
    int op;
    lw_type type;
    /* log2 of where the type overflows, of its smallest normal number, and of its smallest number. */
    double top, normal, bottom;
    int precision;
    int count;
    place list[MAX_PLACES];
} places;

/* Each place gets an equal share of the samples. `relate` may be null. */
void aim_triple(places *p, spread a, spread b, spread c, relation *relate);

static inline void aim_pair(places *p, spread a, spread b, relation *relate)
{
    aim_triple(p, a, b, any_bits(), relate);
}

static inline void aim(places *p, spread x) { aim_pair(p, x, any_bits(), NULL); }

/* Relations that several families use. */
static inline void second_times_first(double x[3]) { x[1] *= x[0]; }
static inline void first_times_second(double x[3]) { x[0] *= x[1]; }
static inline void second_plus_first(double x[3]) { x[1] += x[0]; }

void exact_places(places *p);
void exponential_places(places *p);
void trigonometric_places(places *p);
void special_places(places *p);
