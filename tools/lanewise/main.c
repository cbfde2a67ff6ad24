/* The lanewise command: picks the subcommand and reads its options. */
#include "command.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TAKES_PROGRAM = 1, TAKES_DEVICE = 2, TAKES_JSON = 4, TAKES_CHECK_OPTIONS = 8, TAKES_SHAPES = 16 };
enum { MAX_THREADS = 4096 };

typedef struct subcommand {
    const char *name, *synopsis, *summary, *details;
    unsigned takes;
    exit_status (*run)(arguments *given);
} subcommand;

#define VALUE_HELP                                                                          \
    "PROGRAM is statements in NumPy's syntax, such as 'e = exp(x - max(x)); e / sum(e)'.\n" \
    "VALUE is a .npy file, a number, or a list such as 1,2,3. Numbers and lists take the\n" \
    "type that they meet; a list that meets none is f64.\n\n"
#define DEVICE_HELP                                                                             \
    "  --device SELECTOR   auto (the default), cpu, cpu:scalar|avx2|avx512|neon|sve, opencl,\n" \
    "                      opencl:INDEX or opencl:NAME-PART; end it in +inexact to\n"           \
    "                      use an OpenCL device that failed the self-test\n"                    \
    "  --threads N         the most CPU threads to use\n"

static const subcommand subcommands[] = {
    {"devices", "[--json]", "List this machine's devices, and whether each is exact", "", TAKES_JSON,
     run_devices},
    {"ops", "[--json]", "List the ops, with their types and error bounds", "", TAKES_JSON, run_ops},
    {"eval", "PROGRAM [NAME=VALUE]... [-o [NAME=]FILE.npy]... [--shapes] [--device SELECTOR] [--threads N]",
     "Run a program",
     VALUE_HELP "  -o [NAME=]FILE.npy  write NAME, or the last statement; without -o, that is printed\n"
                "  --shapes            print each output's type and shape, and run nothing\n" DEVICE_HELP,
     TAKES_PROGRAM | TAKES_DEVICE | TAKES_SHAPES, run_eval},
    {"check", "[--device SELECTOR] [--op NAME] [--full]",
     "Compare this machine's devices with the CPU, bit for bit",
     "  --device SELECTOR   check only this device\n"
     "  --op NAME           check only this op or function, the casts for 'cast', or the products for "
     "'matmul'\n"
     "  --full              also sweep every f32 input, and 2^24 more of each other type; this takes hours\n",
     TAKES_DEVICE | TAKES_CHECK_OPTIONS, run_check},
    {"bench", "PROGRAM [NAME=VALUE]... [-o NAME=]... [--device SELECTOR] [--threads N] [--json]",
     "Time a program, with its data already on the device",
     VALUE_HELP "  -o NAME=[FILE.npy]  compute NAME as well as the last statement\n" DEVICE_HELP,
     TAKES_PROGRAM | TAKES_DEVICE | TAKES_JSON, run_bench},
};
enum { SUBCOMMAND_COUNT = sizeof subcommands / sizeof *subcommands };

static void print_overview(FILE *stream)
{
    (void)fputs("Array math with the same bits on every device.\n\nUsage:\n", stream);
    for (const subcommand *s = subcommands; s < subcommands + SUBCOMMAND_COUNT; s++)
        (void)fprintf(stream, "  lanewise %s %s\n      %s\n", s->name, s->synopsis, s->summary);
    (void)fputs("  lanewise COMMAND --help\n  lanewise --version\n\n"
                "Example: lanewise eval 'exp(x) * k' x=1,2,3 k=0.5\n"
                "Exit status: 0, 1 for a failure or mismatch, 2 for wrong usage.\n",
                stream);
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static exit_status append(word_list *list, char *word)
{
    if (list->count == MAX_WORDS)
        return fail_with(WRONG_USAGE, "more arguments than the limit of %d", MAX_WORDS);
    list->words[list->count++] = word;
    return SUCCESS;
}

static exit_status read_threads(const char *text, int *threads)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (end == text || *end || count < 1 || count > MAX_THREADS)
        return fail_with(WRONG_USAGE, "--threads takes a whole number from 1 to %d, not '%s'", MAX_THREADS,
                         text);
    *threads = (int)count;
    return SUCCESS;
}

/* Reads the option at **words, and moves past its value. Not getopt, which would take a program such as
 * '-log(x)' for options. */
static exit_status read_option(const subcommand *command, char ***words, arguments *given)
{
    char *value = **words, *name = strsep(&value, "=");
    bool *flag = command->takes & TAKES_JSON && strcmp(name, "--json") == 0            ? &given->json
                 : command->takes & TAKES_CHECK_OPTIONS && strcmp(name, "--full") == 0 ? &given->full
                 : command->takes & TAKES_SHAPES && strcmp(name, "--shapes") == 0      ? &given->shapes
                                                                                       : NULL;
    const char **text = command->takes & TAKES_DEVICE && strcmp(name, "--device") == 0      ? &given->device
                        : command->takes & TAKES_CHECK_OPTIONS && strcmp(name, "--op") == 0 ? &given->op
                                                                                            : NULL;
    bool is_output = command->takes & TAKES_PROGRAM && strcmp(name, "-o") == 0;
    bool is_threads = command->takes & TAKES_PROGRAM && strcmp(name, "--threads") == 0;
    if (flag) {
        *flag = true;
        return value ? fail_with(WRONG_USAGE, "%s takes no value", name) : SUCCESS;
    }
    if (!text && !is_output && !is_threads)
        return fail_with(WRONG_USAGE, "%s has no option %s", command->name, name);
    if (!value)
        value = *++*words;
    if (!value)
        return fail_with(WRONG_USAGE, "%s needs a value", name);
    if (!text)
        return is_output ? append(&given->outputs, value) : read_threads(value, &given->threads);
    *text = value;
    return SUCCESS;
}

static exit_status read_arguments(const subcommand *command, char **words, arguments *given)
{
    for (bool options_ended = false; *words; words++) {
        if (!options_ended && strcmp(*words, "--") == 0)
            options_ended = true;
        else if (!options_ended && (strncmp(*words, "--", 2) == 0 || strcmp(*words, "-o") == 0))
            TRY(read_option(command, &words, given));
        else if (command->takes & TAKES_PROGRAM)
            TRY(append(&given->positional, *words));
        else
            return fail_with(WRONG_USAGE, "%s takes no argument such as '%s'", command->name, *words);
    }
    if (command->takes & TAKES_PROGRAM && given->positional.count == 0)
        return fail_with(WRONG_USAGE, "%s needs a PROGRAM", command->name);
    return SUCCESS;
}

static exit_status run_subcommand(const subcommand *command, char **words)
{
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        if (asks_for_help(*word)) {
            printf("Usage: lanewise %s %s\n\n%s.\n%s%s", command->name, command->synopsis, command->summary,
                   *command->details ? "\n" : "", command->details);
            return SUCCESS;
        }
    }
    arguments given = {0};
    exit_status status = read_arguments(command, words, &given);
    if (status == SUCCESS)
        status = command->run(&given);
    if (status == WRONG_USAGE)
        (void)fprintf(stderr, "Usage: lanewise %s %s\n", command->name, command->synopsis);
    return status;
}

static exit_status run(char **words)
{
    if (!*words || asks_for_help(*words) || strcmp(*words, "help") == 0) {
        print_overview(*words ? stdout : stderr);
        return *words ? SUCCESS : WRONG_USAGE;
    }
    if (strcmp(*words, "--version") == 0) {
        printf("lanewise %s, numerics version %d\n", lw_version(), lw_numerics_version());
        return SUCCESS;
    }
    for (const subcommand *s = subcommands; s < subcommands + SUBCOMMAND_COUNT; s++)
        if (strcmp(*words, s->name) == 0)
            return run_subcommand(s, words + 1);
    return fail_with(WRONG_USAGE, "unknown command '%s'; see lanewise --help", *words);
}

int main(int argc, char **argv)
{
    exit_status status = run(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        status = fail_with(FAILURE, "cannot write to standard output: %s", strerror(errno));
    return (int)status;
}
