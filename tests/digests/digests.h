/* Hashes the results of every op, reduction and cast. It needs no operating system, so it also runs as the
 * only program of an emulated machine. */
#pragma once
#include "cpu/isa.h"

enum { OPERAND_SLOTS = 5, SLOT_SIZE = 1 << 16 };

/* Memory for one operand each, with nothing readable on either side where the system can arrange that. */
typedef struct slots {
    unsigned char *start[OPERAND_SLOTS];
} slots;

/* Writes the numerics version, and then a line "op type digest" for each op and type. */
void write_digests(const lw_isa *isa, const slots *memory, void (*write)(const char *text));
