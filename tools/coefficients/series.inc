/* Fits the upper terms of a power series, for the scripts of exp and pow. */

prec = 165!;
points = 101!;

/* The coefficients of the P for which x^lowest P(x) is closest, on [a, b], to the terms of f from that power up.
 * The error is divided by `scale`. The weight is kept off zero, where the exchange algorithm would stall. */
procedure fit_upper_terms(bits, f, scale, lowest, terms, a, b) {
    var i, series, quotient, weight, p;
    series = taylorform(f, 24, 0)[0];
    quotient = 0;
    for i from 24 to lowest by -1 do quotient = ~coeff(series, i) + x * quotient;
    weight = (x^2 + b^2 / 64)^(lowest / 2) / scale;
    p = remez(quotient * weight, terms - 1, [a; b], weight, 1e-3);
    p = fpminimax(quotient, terms - 1, formats(bits, terms), [a; b], absolute, floating, 0, p);
    return coefficients(p, 0, 1);
};
