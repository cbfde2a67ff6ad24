/* The hard places of the circular functions, their inverses, and the roots. */
#include "accuracy/places.h"

static void angle_places(places *p)
{
    aim(p, between(-2 * M_PI, 2 * M_PI));
    aim(p, either_sign(binades(-p->precision, 0)));
    aim(p, either_sign(binades(0, 32)));
    aim(p, either_sign(binades(20, p->top)));
    aim(p, either_sign(multiples(M_PI_4, 64)));
    aim(p, either_sign(multiples(M_PI_2, 0x1p20)));
    aim(p, either_sign(multiples(M_PI_2, 0x1p50)));
    /* The f64 that is nearest to a multiple of pi/2. */
    aim(p, either_sign(near(ldexp(6381956970095103, 797))));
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
    aim_pair(p, tiny, anywhere, first_times_second);
    aim_pair(p, tiny, tiny, NULL);
    aim_pair(p, huge, huge, NULL);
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
