/* The hard places of the circular functions, their inverses, and the roots. */
#include "accuracy/places.h"
#include <mpfr.h>

/* The q * 2^e that is nearest to a multiple of pi/2, where 2^e is the ULP of x and q has `precision` bits.
 * That q is the last such denominator in the continued fraction of 2^e * 2/pi. */
static double nearest_to_quarter_turn(double x, int precision)
{
    int e = ilogb(x) + 1 - precision;
    MPFR_DECL_INIT(wide, 1300);
    MPFR_DECL_INIT(rest, 256);
    mpfr_const_pi(wide, MPFR_RNDN);
    mpfr_d_div(wide, ldexp(2, e), wide, MPFR_RNDN);
    mpfr_frac(rest, wide, MPFR_RNDN);
    for (double previous = 0, q = 1;;) {
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * q + previous;
        if (next >= ldexp(1, precision))
            return ldexp(q, e);
        previous = q;
        q = next;
        mpfr_frac(rest, rest, MPFR_RNDN);
    }
}

static void to_hardest_f32_angle(double x[3]) { x[0] = nearest_to_quarter_turn(x[0], 24); }
static void to_hardest_f64_angle(double x[3]) { x[0] = nearest_to_quarter_turn(x[0], 53); }

static void angle_places(places *p)
{
    aim(p, between(-2 * M_PI, 2 * M_PI));
    aim(p, either_sign(binades(-p->precision, 0)));
    aim(p, either_sign(binades(0, 32)));
    aim(p, either_sign(binades(20, p->top)));
    aim(p, either_sign(multiples(M_PI_4, 64)));
    aim(p, either_sign(multiples(M_PI_2, 0x1p20)));
    aim(p, either_sign(multiples(M_PI_2, 0x1p50)));
    aim(p, either_sign(multiples(M_PI_4, 0x1p40)));
    /* Where one reduction hands over to the next. */
    aim(p, either_sign(near(0x1p20)));
    aim(p, either_sign(between(0x1p23, 0x1p25)));
    aim(p, either_sign(near(0x1p40)));
    if (p->precision >= 24) {
        relation *to_hardest = p->type == LW_F64 ? to_hardest_f64_angle : to_hardest_f32_angle;
        aim_pair(p, binades(1, 41), any_bits(), to_hardest);
        aim_pair(p, binades(1, p->top - 0x1p-10), any_bits(), to_hardest);
    }
    /* The f64 that is nearest to a multiple of pi/2. */
    aim(p, either_sign(near(ldexp(6381956970095103, 797))));
}

/* Makes the first operand a hypotenuse, and the second its angle. */
static void from_polar(double x[3])
{
    double radius = x[0];
    x[0] = radius * cos(x[1]);
    x[1] = radius * sin(x[1]);
}

static void point_places(places *p)
{
    spread anywhere = either_sign(binades(p->bottom, p->top));
    spread tiny = either_sign(binades(p->bottom, p->normal + 4));
    spread huge = either_sign(binades(p->top - 3, p->top));
    aim_pair(p, between(-4, 4), between(-4, 4), NULL);
    aim_pair(p, anywhere, either_sign(binades(-3, 3)), second_times_first);
    aim_pair(p, anywhere, either_sign(binades(-p->precision - 3, p->precision + 3)), second_times_first);
    aim_pair(p, anywhere, either_sign(near(1)), second_times_first);
    aim_pair(p, anywhere, either_sign(near(0.5)), second_times_first);
    aim_pair(p, anywhere, either_sign(near(2)), second_times_first);
    aim_pair(p, either_sign(binades(p->bottom, p->normal + 2 * p->precision)), between(-4, 4), NULL);
    aim_pair(p, tiny, anywhere, first_times_second);
    aim_pair(p, tiny, tiny, NULL);
    aim_pair(p, huge, huge, NULL);
    aim_pair(p, near(ldexp(2 - ldexp(2, -p->precision), (int)p->top - 1)), between(0, 7), from_polar);
}

void trigonometric_places(places *p)
{
    switch (p->op) {
    case LW_ID_sin:
    case LW_ID_cos:
    case LW_ID_sincos:
    case LW_ID_tan:
        angle_places(p);
        break;
    case LW_ID_asin:
    case LW_ID_acos:
        aim(p, between(-1, 1));
        aim(p, either_sign(binades(-p->precision, 0)));
        aim(p, either_sign(near(0.5)));
        aim(p, either_sign(near(M_SQRT1_2)));
        aim(p, either_sign(near(1)));
        break;
    case LW_ID_atan:
        aim(p, between(-4, 4));
        aim(p, either_sign(binades(-p->precision, p->precision + 3)));
        aim(p, either_sign(multiples(1.0 / 16, 64)));
        break;
    case LW_ID_atan2:
    case LW_ID_hypot:
        point_places(p);
        break;
    case LW_ID_rsqrt:
    case LW_ID_cbrt:
        aim(p, between(1, 8));
        aim(p, binades(p->bottom, p->top));
        aim(p, binades(p->bottom, p->normal + 1));
        aim(p, multiples(1, 8));
        break;
    default:
        break;
    }
}
