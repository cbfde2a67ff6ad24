/* Prices an Asian call by Monte Carlo, with its sensitivities and the seller's loss on a bad day. */
#include "example.h"

static const char model[] =
    "paths, steps, strike, years = 50000, 52, 105, 1\n"
    "dt = years / steps\n"
    "moves = (rate - vol**2 / 2) * dt + vol * sqrt(dt) * normal(key, (paths, steps), f64)\n"
    "prices = spot * exp(cumulative_sum(moves, axis=1))\n"
    "payoffs = exp(-rate * years) * relu(mean(prices, axis=1) - strike)\n"
    "price = mean(payoffs)\n"
    "delta, vega, rho = grad(price, spot), grad(price, vol), grad(price, rate)\n"
    "loss_99 = sort(payoffs - price)[paths * 99 // 100]\n"
    "plain_payoffs = exp(-rate * years) * relu(prices[:, -1] - strike)\n"
    "plain, plain_error = mean(plain_payoffs), std(plain_payoffs) / sqrt(paths)\n";

static const double spot = 100, vol = 0.2, rate = 0.03;
static const char *const names[] = {"price", "delta", "vega", "rho", "loss_99", "plain", "plain_error"};
enum { PLAIN = 5, PLAIN_ERROR, RESULTS };

static void simulate(lw_device *device, const char *where, double results[RESULTS])
{
    const uint64_t key = 2024;
    const lw_binding inputs[] = {{"key", lw_scalar(LW_U64, &key)},
                                 {"spot", lw_scalar(LW_F64, &spot)},
                                 {"vol", lw_scalar(LW_F64, &vol)},
                                 {"rate", lw_scalar(LW_F64, &rate)}};
    lw_binding outputs[RESULTS];
    for (int i = 0; i < RESULTS; i++)
        outputs[i] = (lw_binding){names[i], lw_scalar(LW_F64, &results[i])};
    lw_program *program;
    check(lw_program_compile(device, model, &program));
    check(lw_program_run(program, inputs, COUNT(inputs), outputs, RESULTS, NULL));
    for (int i = 0; i < RESULTS; i++)
        printf("%s: %s = %.17g\n", where, names[i], results[i]);
    lw_program_release(program);
    lw_device_close(device);
}

/* The closed form of the plain call, for one year. */
static double black_scholes(double strike)
{
    double d1 = (log(spot / strike) + rate + vol * vol / 2) / vol, d2 = d1 - vol;
    return (spot * erfc(-d1 / sqrt(2)) - strike * exp(-rate) * erfc(-d2 / sqrt(2))) / 2;
}

int main(void)
{
    double on_cpu[RESULTS], on_opencl[RESULTS];
    lw_device *device;
    check(lw_device_open("cpu", NULL, &device));
    simulate(device, "CPU", on_cpu);
    printf("the plain call's closed form is %.6f\n", black_scholes(105));
    expect_near("the plain call", on_cpu[PLAIN], black_scholes(105), 3 * on_cpu[PLAIN_ERROR]);
    if ((device = open_opencl())) {
        simulate(device, "OpenCL", on_opencl);
        expect_same_bits("OpenCL", on_opencl, on_cpu, sizeof on_cpu);
    }
    return 0;
}
