/* The hard places of the hyperbolic functions, the error functions and the activations. */
#include "accuracy/places.h"

/* `end` is about where the result overflows, or has underflowed. */
static void up_to(places *p, double end)
{
    aim(p, between(-4, 4));
    aim(p, either_sign(binades(-p->precision - 3, 0)));
    aim(p, either_sign(binades(-2, log2(end))));
    aim(p, either_sign(between(0, 1.02 * end)));
    aim(p, either_sign(between(0.85 * end, 1.02 * end)));
    aim(p, either_sign(near(end)));
    aim(p, either_sign(multiples(1.0 / 16, 128)));
}

/* Where the code changes its path or its formula. */
static void threshold(places *p, double narrow, double wide)
{
    aim(p, either_sign(near(p->type == LW_F64 ? wide : narrow)));
}

/* The edges of pieces that follow the binades up to a limit, and the first pieces, which are the hardest. */
static void binade_pieces(places *p, double narrow_limit, double wide_limit)
{
    double limit = p->type == LW_F64 ? wide_limit : narrow_limit;
    aim(p, either_sign(multiples(limit / (30 - 0x1p-10) / 2, 60)));
    aim(p, either_sign(between(0, limit / 15)));
}

/* The result is then near 0, where the two terms cancel. */
static void exponentials_sum_to_one(double x[3]) { x[1] *= log(-expm1(x[0])); }

void special_places(places *p)
{
    double underflow = (1 - p->bottom) * M_LN2;
    switch (p->op) {
    case LW_ID_sinh:
    case LW_ID_cosh:
        up_to(p, (p->top + 1) * M_LN2);
        aim(p, either_sign(multiples(M_LN2 / 2, 2 * p->top)));
        aim(p, between(0.3, 0.6));
        threshold(p, 86, 707);
        break;
    case LW_ID_tanh:
        up_to(p, (p->precision + 2) * M_LN2 / 2);
        aim(p, either_sign(multiples(M_LN2 / 4, 2 * p->precision)));
        aim(p, between(0.1, 0.3));
        break;
    case LW_ID_asinh:
    case LW_ID_acosh:
        aim(p, between(0, 4));
        aim(p, near(1));
        aim(p, either_sign(binades(-p->precision, p->precision)));
        aim(p, binades(0, p->top));
        threshold(p, 0x1p-12, 0x1p-27);
        threshold(p, 0x1p30, 0x1p30);
        break;
    case LW_ID_atanh:
        aim(p, between(-1, 1));
        aim(p, either_sign(near(1)));
        aim(p, either_sign(binades(-p->precision, 0)));
        threshold(p, 0x1p-12, 0x1p-27);
        break;
    case LW_ID_erf:
        up_to(p, sqrt(p->precision * M_LN2));
        aim(p, either_sign(binades(p->bottom, p->normal + p->precision)));
        aim(p, between(0.1, 0.7));
        break;
    case LW_ID_erfc:
        up_to(p, sqrt(underflow));
        binade_pieces(p, 10.125, 27.25);
        break;
    case LW_ID_sigmoid:
    case LW_ID_silu:
    case LW_ID_softplus:
        up_to(p, underflow);
        aim(p, between(-40, 40));
        threshold(p, 87, 708);
        /* Here 1 + exp(-x) has its largest relative rounding error. */
        aim(p, between(-(p->precision + 1) * M_LN2, -p->precision * M_LN2));
        break;
    case LW_ID_gelu:
        up_to(p, sqrt(2 * underflow));
        binade_pieces(p, 14.5, 38.75);
        threshold(p, 13, 37);
        break;
    case LW_ID_gelu_tanh:
        up_to(p, cbrt(underflow / (0.044715 * sqrt(8 / M_PI))));
        threshold(p, 10, 21);
        break;
    case LW_ID_logaddexp:
        aim_pair(p, between(-4, 4), between(-4, 4), NULL);
        aim_pair(p, either_sign(binades(-10, 12)), between(-40, 40), second_plus_first);
        aim_pair(p, either_sign(binades(p->bottom, 0)), between(-underflow, 0), NULL);
        aim_pair(p, any_bits(), near(1), second_times_first);
        aim_pair(p, between(-4, 0), near(1), exponentials_sum_to_one);
        break;
    default:
        break;
    }
}
