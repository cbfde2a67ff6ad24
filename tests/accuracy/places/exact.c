/* The hard places of the ops whose results are fixed to the bit. */
#include "accuracy/places.h"

static void addend_cancels(double x[3]) { x[2] *= -x[0] * x[1]; }
static void third_between_the_others(double x[3]) { x[2] = x[0] + x[2] * (x[1] - x[0]); }

/* The second operand was drawn as the exponent of the result. */
static void solve_for_shift(double x[3]) { x[1] -= isnormal(x[0]) ? logb(x[0]) : 0; }

void exact_places(places *p)
{
    spread anywhere = either_sign(binades(p->bottom, p->top));
    spread tiny = either_sign(binades(p->bottom, p->normal + p->precision));
    spread moderate = either_sign(binades(-4, 4));
    switch (p->op) {
    case LW_ID_add:
    case LW_ID_subtract:
    case LW_ID_nextafter:
    case LW_ID_maximum:
    case LW_ID_minimum:
    case LW_ID_step:
    case LW_ID_equal:
    case LW_ID_not_equal:
    case LW_ID_less:
    case LW_ID_less_equal:
    case LW_ID_greater:
    case LW_ID_greater_equal:
        aim_pair(p, anywhere, either_sign(near(1)), second_times_first);
        aim_pair(p, anywhere, either_sign(binades(-p->precision - 2, 0)), second_times_first);
        break;
    case LW_ID_multiply:
    case LW_ID_divide:
        aim_pair(p, tiny, moderate, NULL);
        aim_pair(p, either_sign(binades(p->top - 4, p->top)), moderate, NULL);
        break;
    case LW_ID_floor_divide:
    case LW_ID_remainder:
    case LW_ID_fmod:
        aim_pair(p, either_sign(multiples(1, ldexp(4, p->precision))), anywhere, first_times_second);
        aim_pair(p, either_sign(binades(-4, 3 * p->precision)), anywhere, first_times_second);
        aim_pair(p, either_sign(binades(0, p->precision)), moderate, first_times_second);
        aim_pair(p, integers(-1000, 1000), integers(-20, 20), NULL);
        aim_pair(p, anywhere, tiny, NULL);
        aim_pair(p, tiny, tiny, NULL);
        aim_pair(p, either_sign(binades(p->top - 2, p->top)), either_sign(binades(p->top - 30, p->top)),
                 NULL);
        break;
    case LW_ID_fma:
        aim_triple(p, moderate, anywhere, near(1), addend_cancels);
        aim_triple(p, moderate, tiny, tiny, NULL);
        /* Products that are ties, and an addend that only breaks them. */
        aim_triple(p, integers(1, 15), either_sign(binades(0, p->top - 4)), anywhere, NULL);
        break;
    case LW_ID_round:
    case LW_ID_floor:
    case LW_ID_ceil:
    case LW_ID_trunc:
    case LW_ID_modf:
        aim(p, either_sign(multiples(0.5, ldexp(4, p->precision))));
        break;
    case LW_ID_ldexp:
        aim_pair(p, anywhere, integers(p->bottom - 3, p->normal + 1), solve_for_shift);
        aim_pair(p, anywhere, integers(p->top - 2, p->top + 1), solve_for_shift);
        aim_pair(p, anywhere, integers(3 * p->bottom, 3 * p->top), NULL);
        aim_pair(p, anywhere, integers(p->normal, p->top - 1), NULL);
        break;
    case LW_ID_smoothstep:
        aim_triple(p, moderate, moderate, between(-0.1, 1.1), third_between_the_others);
        break;
    case LW_ID_mix:
        aim_triple(p, moderate, moderate, between(0, 1), NULL);
        break;
    default:
        break;
    }
}
