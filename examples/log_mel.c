/* Samples at 16 kHz to the log-mel spectrogram that Whisper takes, as one program.
 *
 *   log_mel                   checks that a test signal gives the same bits whole, in blocks and on OpenCL
 *   log_mel SAMPLES RESULT    converts a file of raw f32 samples to one of 80 f32 for each frame */
#include "example.h"

enum { WINDOW = 400, HOP = 160, BINS = WINDOW / 2 + 1, BANDS = 80, MOST_SAMPLES = 30 * 16000 };

/* How far a frame reaches before the start of its hop, and past the end of it. */
enum { BEFORE = WINDOW / 2, AFTER = WINDOW / 2 - HOP };

/* A Hann window, and triangles of equal area up to 8 kHz on Slaney's mel scale. */
static const char tables[] = "window = 0.5 - 0.5 * cos(2 * pi / 400 * arange(400))\n"
                             "m = arange(82)[:, None] * ((15 + 27 * log(8) / log(6.4)) / 81)\n"
                             "edges = where(m < 15, m * (200 / 3), 1000 * 6.4**((m - 15) / 27))\n"
                             "low, middle, high, hz = edges[:-2], edges[1:-1], edges[2:], 40 * arange(201)\n"
                             "slopes = minimum((hz - low) / (middle - low), (high - hz) / (high - middle))\n"
                             "filters = relu(slopes) * 2 / (high - low)\n";

/* Only the ends of a clip are mirrored, and `peak` carries the loudest level from block to block. */
static const char spectrogram[] =
    "frames = sliding_window_view(pad(x, (before, after), mode='reflect'), 400)[::160]\n"
    "s = rfft(frames * window)\n"
    "level = log10(maximum((s.real**2 + s.imag**2) @ filters.T, 1e-10))\n"
    "peak = maximum(peak, max(level))\n"
    "mel = (maximum(level, peak - 8) + 4) / 4\n";

typedef struct analyser {
    lw_program *program;
    float window[WINDOW], filters[BANDS][BINS], peak;
} analyser;

static void start(analyser *a, lw_device *device)
{
    lw_binding outputs[] = {{"window", lw_array_1d(LW_F32, a->window, WINDOW)},
                            {"filters", lw_array_2d(LW_F32, a->filters, BANDS, BINS)}};
    check(lw_program_compile(device, tables, &a->program));
    check(lw_program_run(a->program, NULL, 0, outputs, COUNT(outputs), NULL));
    lw_program_release(a->program);
    check(lw_program_compile(device, spectrogram, &a->program));
    lw_device_close(device);
}

/* Writes the frames from `first` to `end`, and reads only the samples that they cover. */
static void analyse(analyser *a, const float *clip, int64_t length, int64_t first, int64_t end, float *mel)
{
    int64_t from = first * HOP - BEFORE, to = end * HOP + AFTER;
    int64_t before = from < 0 ? -from : 0, after = to > length ? to - length : 0;
    lw_binding peak = {"peak", lw_scalar(LW_F32, &a->peak)};
    lw_binding inputs[] = {{"x", lw_array_1d(LW_F32, clip + from + before, to - from - before - after)},
                           {"before", lw_scalar(LW_I64, &before)},
                           {"after", lw_scalar(LW_I64, &after)},
                           {"window", lw_array_1d(LW_F32, a->window, WINDOW)},
                           {"filters", lw_array_2d(LW_F32, a->filters, BANDS, BINS)},
                           peak};
    lw_binding outputs[] = {{"mel", lw_array_2d(LW_F32, mel + first * BANDS, end - first, BANDS)}, peak};
    check(lw_program_run(a->program, inputs, COUNT(inputs), outputs, COUNT(outputs), NULL));
}

static void whole(analyser *a, const float *clip, int64_t length, float *mel)
{
    a->peak = -INFINITY;
    analyse(a, clip, length, 0, length / HOP, mel);
}

/* Levels are clipped at 80 dB below the peak. A live stream makes do with the peak so far; here a first round
 * finds that of the whole clip. */
static void in_blocks(analyser *a, const float *clip, int64_t length, float *mel)
{
    a->peak = -INFINITY;
    for (int round = 0; round < 2; round++)
        for (int64_t first = 0, size = 2, end; first < length / HOP; first = end, size = size * 5 % 37) {
            end = first + size < length / HOP ? first + size : length / HOP;
            analyse(a, clip, length, first, end, mel);
        }
}

static analyser on_cpu, on_opencl;
static float samples[MOST_SAMPLES + 1], expected[MOST_SAMPLES / HOP * BANDS], got[COUNT(expected)];

static int convert(const char *from, const char *to)
{
    FILE *file = fopen(from, "rb");
    if (!file)
        return perror(from), EXIT_FAILURE;
    size_t length = fread(samples, sizeof *samples, COUNT(samples), file), count = length / HOP * BANDS;
    (void)fclose(file);
    if (length < WINDOW || length > MOST_SAMPLES)
        return printf("%s must have from %d to %d samples\n", from, WINDOW, MOST_SAMPLES), EXIT_FAILURE;
    whole(&on_cpu, samples, (int64_t)length, got);
    file = fopen(to, "wb");
    bool is_written = file && fwrite(got, sizeof *got, count, file) == count;
    return file && fclose(file) == 0 && is_written ? EXIT_SUCCESS : (perror(to), EXIT_FAILURE);
}

static int compare(void)
{
    const int64_t length = 2 * 16000 + 13;
    for (int64_t i = 0; i < length; i++) /* a rising tone that swells, over faint noise */
        samples[i] = (float)(sin(4e-5 * (double)(i * i)) * (double)i / 4e4) + 1e-4F * noise((uint64_t)i);
    whole(&on_cpu, samples, length, expected);
    printf("%d frames, with a peak of %.1f dB\n", (int)(length / HOP), 10 * on_cpu.peak);
    in_blocks(&on_cpu, samples, length, got);
    expect_same_bits("in blocks", got, expected, sizeof got);
    lw_device *device = open_opencl();
    if (device) {
        start(&on_opencl, device);
        for (int has_blocks = 0; has_blocks < 2; has_blocks++) {
            memset(got, 0, sizeof got);
            (has_blocks ? in_blocks : whole)(&on_opencl, samples, length, got);
            expect_same_bits(has_blocks ? "OpenCL, in blocks" : "OpenCL", got, expected, sizeof got);
        }
        lw_program_release(on_opencl.program);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3)
        return puts("usage: log_mel [SAMPLES RESULT]"), EXIT_FAILURE;
    lw_device *device;
    check(lw_device_open("cpu", NULL, &device));
    start(&on_cpu, device);
    int status = argc == 3 ? convert(argv[1], argv[2]) : compare();
    lw_program_release(on_cpu.program);
    return status;
}
