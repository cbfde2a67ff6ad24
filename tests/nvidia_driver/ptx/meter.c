/* Counts what a warp's instructions would ask of the hardware.
 *
 * Global loads form batches that can be in flight together. ptxas moves loads up within a straight run of
 * code, so a batch does not end at the first use of a value. It ends at the next branch or barrier after
 * that, or at a load that cannot move: its address comes from the batch, or it may alias a store of the
 * batch. */
#include "nvidia_driver/ptx/machine.h"

enum { SECTOR = 32, BANKS = 32, BANK_BYTES = 4 };

void meter_new_warp(machine *m)
{
    m->batch++;
    m->batch_is_open = m->batch_is_used = m->has_stored = false;
}

static bool loads_from_buffer(const machine *m, const warp *w, const ptx_instruction *in, uint32_t mask)
{
    if (!mask || in->op != OP_ld || in->space != GLOBAL)
        return false;
    return !object_at(m, w->regs[in->in[0]][__builtin_ctz(mask)])->is_table;
}

void meter_instruction(machine *m, const warp *w, const ptx_instruction *in, uint32_t mask)
{
    m->runs[in - m->module->code]++;
    bool depends = m->batch_of[in->guard] == m->batch;
    for (int i = 0; i < in->in_count; i++)
        depends |= m->batch_of[in->in[i]] == m->batch;
    m->batch_is_used |= depends && in->op != OP_mov;
    bool ends_run = in->op == OP_bra || in->op == OP_call || in->op == OP_bar;
    bool is_load = loads_from_buffer(m, w, in, mask);
    if ((ends_run && m->batch_is_used) || (is_load && (depends || (m->has_stored && !HAS(in, nc)))))
        meter_new_warp(m);
    m->has_stored |= in->op == OP_st && in->space == GLOBAL && depends;
    if (is_load && !m->batch_is_open) {
        m->batch_is_open = true;
        m->figures->load_waits++;
    }
    for (int i = 0; i < in->out_count; i++)
        m->batch_of[in->out[i]] = depends || is_load ? m->batch : 0;
}

/* The distinct values of address / unit. */
static int distinct(const uint64_t *addresses, uint32_t mask, size_t unit, uint64_t *found)
{
    int count = 0, shift = __builtin_ctzll(unit);
    uint64_t largest = 0;
    EACH_ACTIVE(l, mask)
    {
        uint64_t value = addresses[l] >> shift;
        int i = value > largest ? 0 : count;
        while (i > 0 && found[i - 1] != value)
            i--;
        if (i == 0)
            found[count++] = value;
        largest = value > largest ? value : largest;
    }
    return count;
}

/* The most distinct words that one bank must serve, over the fewest that so many words could need. */
static void meter_banks(launch_figures *f, const uint64_t *addresses, uint32_t mask, size_t size)
{
    lanes found;
    size_t unit = size < BANK_BYTES ? BANK_BYTES : size, places = (size_t)BANKS * BANK_BYTES / unit;
    int count = distinct(addresses, mask, unit, found), load[BANKS] = {0}, most = 0;
    for (int i = 0; i < count; i++)
        if (++load[found[i] % places] > most)
            most++;
    f->local_requests += ((size_t)count + places - 1) / places;
    f->local_turns += (uint64_t)most;
}

void meter_access(machine *m, const ptx_instruction *in, const ptx_object *object, const uint64_t *addresses,
                  uint32_t mask, size_t size)
{
    lanes found;
    launch_figures *f = m->figures;
    if (object->space == SHARED) {
        meter_banks(f, addresses, mask, size);
    } else if (object->space == GLOBAL && !object->is_table) {
        traffic *t = in->op == OP_ld ? &f->loads : &f->stores;
        uint64_t bytes = size * (uint64_t)__builtin_popcount(mask);
        t->requests++;
        t->bytes += bytes;
        for (int i = 0; i < COUNT(t->wide_bytes); i++)
            t->wide_bytes[i] += size >> i ? bytes : 0;
        t->distinct_bytes += size * (uint64_t)distinct(addresses, mask, size, found);
        t->sector_bytes += SECTOR * (uint64_t)distinct(addresses, mask, SECTOR, found);
    } else if (object->space != GLOBAL &&
               !object->stride) { /* a kernel's parameters are in constant memory too */
        f->varying_constant_loads += distinct(addresses, mask, 1, found) > 1;
    }
}

void meter_finish(machine *m)
{
    uint64_t most = 0;
    for (int i = 0; i < m->module->code_count; i++)
        most = m->runs[i] > most ? m->runs[i] : most;
    for (int i = 0; i < m->module->code_count; i++) {
        const ptx_instruction *in = &m->module->code[i];
        uint64_t runs = m->runs[i], in_loop = 2 * runs > most ? runs : 0;
        m->figures->instructions += runs;
        m->figures->loop_instructions += in_loop;
        m->figures->fmas += in->op == OP_fma ? runs : 0;
        m->figures->loop_fmas += in->op == OP_fma ? in_loop : 0;
    }
}
