/* A script is a run of cheap steps whose values stay in registers.
 *
 * Its accumulator is a strip of eight vectors. Each command combines that with up to two operands in memory,
 * and jumps to the next. The whole script runs for one strip, and then for the next strip. So a command costs
 * one jump for eight vectors, and nothing is compiled at run time. Commands do not prefetch: their time is
 * in loads that hit the cache. */
#pragma once
#include "loops.h"
#include <stdbool.h>

/* A compiler may make each jump a call, so this bounds the stack. */
enum { LW_LONGEST_SCRIPT = 240 };

typedef void lw_handler(void);

typedef struct lw_handlers {
    lw_handler *strip[4]; /* by which operands are scalars: bit 0 for x, and bit 1 for y */
    lw_handler *vector;   /* for what is left after the last whole strip */
} lw_handlers;

/* An operand is in a slot, which is an entry of a table of pointers. */
typedef enum lw_operand_form {
    LW_AS_STRIP, /* the same one for every strip of the run, which only the script itself uses */
    LW_AS_SCALAR,
    LW_AS_ARRAY
} lw_operand_form;

typedef struct lw_reference {
    uint32_t slot : 30, form : 2;
} lw_reference;

static inline lw_reference lw_refer(int slot, lw_operand_form form)
{
    return (lw_reference){(uint32_t)slot, form};
}
#define LW_NO_OPERAND ((lw_reference){0, LW_AS_STRIP})

/* A script ends with a store or a narrowing move, and then a command whose `vector` is null. */
typedef struct lw_command {
    lw_handler *strip, *vector;
    char *address[2]; /* looked up beforehand, since a handler must not wait for two loads in a row */
    int32_t slot[2];
    int16_t moves[2]; /* the bits of a position that count: all for an array, and none for a strip */
    uint8_t scalars;
} lw_command;

static inline void lw_set_command(lw_command *command, const lw_handlers *handlers, lw_reference x,
                                  lw_reference y)
{
    command->scalars = (x.form == LW_AS_SCALAR) | (y.form == LW_AS_SCALAR) << 1;
    command->strip = handlers->strip[command->scalars];
    command->vector = handlers->vector;
    command->slot[0] = x.slot;
    command->slot[1] = y.slot;
    command->moves[0] = x.form == LW_AS_ARRAY ? -1 : 0;
    command->moves[1] = y.form == LW_AS_ARRAY ? -1 : 0;
}

/* The float ops of which two can share a command. LW_TAKEN_FROM subtracts its first operand from
 * its second. */
typedef enum lw_arithmetic { LW_PLUS, LW_TIMES, LW_MINUS, LW_TAKEN_FROM, LW_ARITHMETIC_COUNT } lw_arithmetic;

/* The float comparisons that can share a command with `where`. */
typedef enum lw_test { LW_IS_LESS, LW_IS_LESS_EQUAL, LW_IS_EQUAL, LW_TEST_COUNT } lw_test;

/* The commands for lanes of one size. A NaN in the accumulator need not be the canonical one. */
typedef struct lw_machine {
    /* For the positions from `first` to `end`. The slots are read when `first` is 0. With `may_repeat`, the
     * last strip may overlap the one before: nothing that it reads has been written. */
    void (*run)(lw_command *script, char *const *slots, size_t first, size_t end, bool may_repeat);
    size_t (*strip_bytes)(void);

    lw_handlers load, store, store_canonical;
    /* A widening move loads from x, which is no scalar. A narrowing one stores to x. */
    const lw_handlers *move[LW_MOVE_COUNT];
    /* By op and by lw_kind_index: null, or its handlers by which argument is the accumulator. */
    const lw_handlers *op[LW_OP_ID_LIMIT][3];

    lw_handlers start[LW_TAKEN_FROM];                           /* x op y */
    lw_handlers pair[LW_ARITHMETIC_COUNT][LW_ARITHMETIC_COUNT]; /* (accumulator first x) second y */
    lw_handlers nested[LW_TAKEN_FROM][LW_ARITHMETIC_COUNT];     /* accumulator second (x first y) */
    /* By test and by whether the accumulator is chosen where x test y fails: it, or else the operand of the
     * next command, which is a load that does not run. */
    lw_handlers choose[LW_TEST_COUNT][2];
} lw_machine;

static inline const lw_machine *lw_machine_for(const lw_loops *loops, size_t size)
{
    return loops->machine[lw_size_index(size)];
}

static inline const lw_handlers *lw_op_handlers(const lw_machine *machine, int op, lw_lane lane)
{
    return machine->op[op][lw_kind_index(lane)];
}
