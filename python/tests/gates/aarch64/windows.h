/* SPDX-License-Identifier: MPL-2.0 */
/* What ecfast_cpu.c asks of Windows on AArch64, answered from the registers that Linux shows. */

#include <stdint.h>
#include <string.h>

typedef int BOOL;
typedef uint32_t DWORD;

enum {
    PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE = 30,
    PF_ARM_V82_I8MM_INSTRUCTIONS_AVAILABLE = 66,
    RRF_RT_REG_QWORD = 0x40,
    HKEY_LOCAL_MACHINE = 2
};

static BOOL
IsProcessorFeaturePresent(DWORD feature)
{
    uint64_t instructions;
    __asm__("mrs %0, id_aa64isar1_el1" : "=r"(instructions));
    return feature == PF_ARM_V82_I8MM_INSTRUCTIONS_AVAILABLE && (instructions >> 52 & 0xf) != 0;
}

static long
RegGetValueA(int root, const char *key, const char *name, DWORD flags, DWORD *type, void *value,
             DWORD *size)
{
    if (root != HKEY_LOCAL_MACHINE || strstr(key, "\\CentralProcessor\\0") == NULL ||
        strcmp(name, "CP 4000") != 0 || flags != RRF_RT_REG_QWORD || type != NULL || *size != 8) {
        return 1;
    }
    __asm__("mrs %0, midr_el1" : "=r"(*(uint64_t *)value));
    return 0;
}
