/* SPDX-License-Identifier: MPL-2.0 */
/* The one place that asks what the CPU offers. The rest of the core is told, and never calls it. */

#include "ecfast.h"
#include "ecfast_platform.h"

static int
is_same_text(const char *x, const char *y)
{
    while (*x != '\0' && *x == *y) {
        x++;
        y++;
    }
    return *x == *y;
}

ecfast_status
ecfast_limit_cpu(ecfast_cpu *cpu, const char *choice)
{
    if (choice == NULL || *choice == '\0' || is_same_text(choice, "auto")) {
        return ECFAST_OK;
    }
    if (is_same_text(choice, "no-ifma")) {
        *cpu &= ~(ECFAST_CPU_IFMA | ECFAST_CPU_AVX_IFMA);
        return ECFAST_OK;
    }
    if (is_same_text(choice, "no-lanes")) {
        *cpu &= ~(ECFAST_CPU_IFMA | ECFAST_CPU_AVX_IFMA | ECFAST_CPU_LANES | ECFAST_CPU_NARROW);
        return ECFAST_OK;
    }
    *cpu &= ECFAST_CPU_DIT | ECFAST_CPU_MCDT | ECFAST_CPU_AVX512;
    return is_same_text(choice, "portable") ? ECFAST_OK : ECFAST_UNSUPPORTED;
}

#if ECFAST_AARCH64 && (defined(__linux__) || defined(__FreeBSD__) || ECFAST_COFF)
/*
 * Every system with the I8MM instructions has a wide multiplier in its large cores. Of the older
 * cores, these have one. Any other is taken to be narrow, which loses less if it is wrong. The
 * choice is only one of speed: each core of a system can run the code for either.
 */
static ecfast_cpu
multiplier_of(uint64_t midr, int has_i8mm)
{
    enum { ARM = 0x41, APPLE = 0x61, QUALCOMM = 0x51, ORYON = 0x001 };
    enum { A78 = 0xd41, A78AE = 0xd42, X1 = 0xd44, A78C = 0xd4b, X1C = 0xd4c };
    unsigned maker = midr >> 24 & 0xff;
    unsigned part = midr >> 4 & 0xfff;
    int is_a78_or_x1 = part == A78 || part == A78AE || part == A78C || part == X1 || part == X1C;
    int is_wide = has_i8mm || maker == APPLE || (maker == QUALCOMM && part == ORYON) ||
                  (maker == ARM && is_a78_or_x1);

    return is_wide ? 0 : ECFAST_CPU_NARROW;
}
#endif

#if ECFAST_X86_64

#include <cpuid.h>

/* Older compilers do not name these. */
#define VPCLMULQDQ_BIT (1U << 10)
#define AVX512_BITS (1U << 16 | 1U << 31) /* F and VL */
#define AVX512_DQ_BIT (1U << 17)
#define IFMA_BIT (1U << 21)
#define AVX_IFMA_BIT (1U << 23)
#define FP512_BIT (1U << 3)
#define MCDT_NO_BIT (1U << 5)

/* Vector registers are usable only if the operating system saves them, as XCR0 tells. */
#define SAVES_YMM 0x06U
#define SAVES_ZMM 0xe6U

/* Only Intel's CPUs have this dependence. Later ones deny it in subleaf 2 of leaf 7. */
static int
may_have_mcdt(unsigned last_subleaf)
{
    unsigned eax, vendor, ebx, ecx, edx;
    if (!__get_cpuid(0, &eax, &vendor, &ecx, &edx) || vendor != signature_INTEL_ebx) {
        return 0;
    }
    if (last_subleaf < 2 || !__get_cpuid_count(7, 2, &eax, &ebx, &ecx, &edx)) {
        return 1;
    }
    return (edx & MCDT_NO_BIT) == 0;
}

static int
has_avx_ifma(unsigned last_subleaf)
{
    unsigned eax, ebx, ecx, edx;
    return last_subleaf >= 1 && __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) &&
           (eax & AVX_IFMA_BIT);
}

/*
 * AMD's CPUs give the width of their vector units in this leaf. Intel's do not have it. A
 * hypervisor may hide the bit, so Zen 5's servers are also known by their models, 00h to 1Fh.
 */
static int
has_wide_units(unsigned family, unsigned model)
{
    unsigned eax, ebx, ecx, edx;
    return (family == 0x1a && model <= 0x1f) ||
           (__get_cpuid(0x8000001a, &eax, &ebx, &ecx, &edx) && (eax & FP512_BIT));
}

/* These make one 256-bit product in a cycle: AMD's up to Zen 2, and Intel's Broadwell. */
static int
has_narrow_multiplier(unsigned family, unsigned model)
{
    return family == 0x15 || family == 0x17 || family == 0x18 ||
           (family == 6 && (model == 0x3d || model == 0x47 || model == 0x4f || model == 0x56));
}

/* The servers from Skylake to Cooper Lake, which change their clock for 256-bit products. */
static int
starts_slowly(unsigned family, unsigned model)
{
    return family == 6 && model == 0x55;
}

ecfast_cpu
ecfast_detect_cpu(void)
{
    unsigned version, basic, last_subleaf, extended, saved = 0, ebx, ecx, edx;

    if (!__get_cpuid(1, &version, &ebx, &basic, &edx) ||
        !__get_cpuid_count(7, 0, &last_subleaf, &extended, &ecx, &edx)) {
        return 0;
    }
    if ((basic & bit_OSXSAVE) && (basic & bit_AVX)) {
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    }
    int avx2 = (extended & bit_AVX2) && (saved & SAVES_YMM) == SAVES_YMM;
    int avx512 = (extended & AVX512_BITS) == AVX512_BITS && (saved & SAVES_ZMM) == SAVES_ZMM;
    int ifma = avx512 && (extended & IFMA_BIT);
    unsigned family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    unsigned model = (version >> 4 & 0xf) | (version >> 12 & 0xf0);

    ecfast_cpu cpu = 0;
    cpu |= (extended & bit_ADX) ? ECFAST_CPU_ADX : 0;
    cpu |= (extended & bit_BMI2) ? ECFAST_CPU_BMI2 : 0;
    cpu |= (basic & bit_PCLMUL) ? ECFAST_CPU_CLMUL : 0;
    cpu |= (ecx & VPCLMULQDQ_BIT) ? ECFAST_CPU_VPCLMUL : 0;
    cpu |= avx2 ? ECFAST_CPU_AVX2 : 0;
    cpu |= avx2 && !has_narrow_multiplier(family, model) ? ECFAST_CPU_LANES : 0;
    cpu |= starts_slowly(family, model) ? ECFAST_CPU_SLOW_START : 0;
    cpu |= avx512 ? ECFAST_CPU_AVX512 : 0;
    cpu |= ifma ? ECFAST_CPU_IFMA : 0;
    cpu |=
        ifma && (extended & AVX512_DQ_BIT) && has_wide_units(family, model) ? ECFAST_CPU_WIDE : 0;
    cpu |= avx2 && has_avx_ifma(last_subleaf) ? ECFAST_CPU_AVX_IFMA : 0;
    cpu |= may_have_mcdt(last_subleaf) ? ECFAST_CPU_MCDT : 0;
    return cpu;
}

#elif ECFAST_AARCH64 && (defined(__linux__) || defined(__FreeBSD__))
#include <sys/auxv.h>

/* Of AT_HWCAP, and the last of AT_HWCAP2. Some C libraries do not name them. */
#define PMULL_BIT (1UL << 4)
#define CPUID_BIT (1UL << 11) /* the kernel answers a program that reads MIDR_EL1 */
#define DIT_BIT (1UL << 24)
#define I8MM_BIT (1UL << 13)

static unsigned long
capabilities(int which)
{
#ifdef __linux__
    return getauxval((unsigned long)which);
#else
    unsigned long found = 0;

    elf_aux_info(which, &found, sizeof(found));
    return found;
#endif
}

ecfast_cpu
ecfast_detect_cpu(void)
{
    unsigned long features = capabilities(AT_HWCAP);
    uint64_t midr = 0;

    if (features & CPUID_BIT) {
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    }
    return ECFAST_CPU_NEON | ((features & PMULL_BIT) ? ECFAST_CPU_CLMUL : 0) |
           ((features & DIT_BIT) ? ECFAST_CPU_DIT : 0) |
           multiplier_of(midr, (capabilities(AT_HWCAP2) & I8MM_BIT) != 0);
}

#elif ECFAST_AARCH64 && ECFAST_MACH_O

#include <sys/sysctl.h>

/* Every AArch64 CPU of Apple's has PMULL, and a wide multiplier. */
ecfast_cpu
ecfast_detect_cpu(void)
{
    int has_dit = 0;
    size_t size = sizeof(has_dit);
    sysctlbyname("hw.optional.arm.FEAT_DIT", &has_dit, &size, NULL, 0);
    return ECFAST_CPU_NEON | ECFAST_CPU_CLMUL | (has_dit ? ECFAST_CPU_DIT : 0);
}

#elif ECFAST_AARCH64 && ECFAST_COFF

#include <windows.h>

#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

/*
 * Windows has no question for DIT. It keeps each core's identification registers in its registry,
 * by their encodings.
 */
ecfast_cpu
ecfast_detect_cpu(void)
{
    enum { I8MM_IS_AVAILABLE = 66 }; /* older headers do not name it */
    BOOL has_pmull = IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE);
    uint64_t midr = 0;
    DWORD size = sizeof(midr);

    RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                 "CP 4000", RRF_RT_REG_QWORD, NULL, &midr, &size);
    return ECFAST_CPU_NEON | (has_pmull ? ECFAST_CPU_CLMUL : 0) |
           multiplier_of(midr, IsProcessorFeaturePresent(I8MM_IS_AVAILABLE));
}

#else

ecfast_cpu
ecfast_detect_cpu(void)
{
    /* The compiler already relies on NEON. */
    return ECFAST_AARCH64 ? ECFAST_CPU_NEON | ECFAST_CPU_NARROW : 0;
}

#endif
