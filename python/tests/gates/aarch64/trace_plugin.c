/* SPDX-License-Identifier: MPL-2.0 */

/*
 * A plugin for qemu-user, with the arguments from=ADDRESS,to=ADDRESS. Between the first arrivals at
 * those, it counts the instructions, and hashes their addresses and those of all loads and stores.
 * It prints the three numbers on stderr.
 */

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* qemu's packages have no header for these. */
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *instruction);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_insn_exec_cb(void *instruction, void (*callback)(unsigned, void *),
                                            int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *instruction,
                                      void (*callback)(unsigned, uint32_t, uint64_t, void *),
                                      int flags, int kinds, void *data);

const int qemu_plugin_version = 1; /* NOLINT(misc-use-internal-linkage): qemu looks it up */

static enum { BEFORE, DURING, AFTER } phase;
static uint64_t from, to, instructions, code_hash, data_hash;

static void
mix(uint64_t *hash, uint64_t address)
{
    *hash = (*hash ^ address) * 0x9e3779b97f4a7c15U;
    *hash ^= *hash >> 29;
}

static void
on_instruction(unsigned cpu, void *data)
{
    uint64_t address = (uintptr_t)data;
    (void)cpu;
    if (phase == BEFORE && address == from) {
        phase = DURING;
    } else if (phase == DURING && address == to) {
        phase = AFTER;
        fprintf(stderr, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", instructions, code_hash,
                data_hash);
    }
    if (phase == DURING) {
        instructions++;
        mix(&code_hash, address);
    }
}

static void
on_access(unsigned cpu, uint32_t kind, uint64_t address, void *data)
{
    (void)cpu, (void)kind, (void)data;
    if (phase == DURING) {
        mix(&data_hash, address);
    }
}

static void
on_translation(uint64_t id, void *block)
{
    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        void *instruction = qemu_plugin_tb_get_insn(block, i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a callback's data is a pointer */
        void *address = (void *)(uintptr_t)qemu_plugin_insn_vaddr(instruction);
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, NO_REGISTERS, address);
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, LOADS_AND_STORES,
                                         NULL);
    }
}

int
/* NOLINTNEXTLINE(misc-use-internal-linkage): qemu looks it up */
qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    if (argc != 2) {
        return 1;
    }
    from = strtoull(argv[0] + strlen("from="), NULL, 0);
    to = strtoull(argv[1] + strlen("to="), NULL, 0);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
