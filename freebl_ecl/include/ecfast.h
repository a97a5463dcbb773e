/* SPDX-License-Identifier: MPL-2.0 */
/*
 * The ecfast core: points, keys, ECDH and ECDSA, and the rules of every public header.
 *
 * Encodings. With n = ecfast_order(), N = ecfast_order_bytes() and F = ecfast_field_bytes():
 *   scalar      N bytes, big-endian, in [1, n - 1]; never reduced. Keys and nonces are scalars
 *   residue     the same, but in [0, n - 1]
 *   integer     any number of bytes, big-endian, in two's complement; taken modulo n
 *   coordinate  F bytes, big-endian: below p, or the bits of a polynomial below 2^m
 *   point       x then y, 2F bytes, with no prefix; the identity has no encoding
 *   signature   r then s, 2N bytes
 *
 * A function that can fail returns an ecfast_status. It checks every scalar and point that it is
 * given, and writes its outputs only when it returns ECFAST_OK. Bytes need no alignment, and an
 * output may overlap an input. Nothing is allocated and no global changes, so any call is safe from
 * any thread.
 *
 * Unless its name ends in _vartime, a function's branches and addresses depend
 * on no scalar, point or blinding, except through the status that it returns. Those
 * that take a scalar wipe the stack that they used, and check that its product is on the curve.
 * None of them leaves a secret in a register.
 */

#ifndef ECFAST_H
#define ECFAST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ecfast_curve ecfast_curve;
typedef struct ecfast_montgomery_curve ecfast_montgomery_curve; /* for ecfast_montgomery.h */

typedef enum {
    ECFAST_OK = 0,
    ECFAST_BAD_SCALAR,    /* a scalar or a residue is out of its range */
    ECFAST_BAD_POINT,     /* out of range, off the curve, or not of order n */
    ECFAST_BAD_SIGNATURE, /* r or s is out of range, or the signature does not match */
    ECFAST_IDENTITY,      /* the result is the identity, which has no encoding */
    ECFAST_RETRY,         /* this randomness or nonce cannot be used: draw another */
    ECFAST_FAULT, /* a secret's product was off the curve: the hardware or the build is faulty */
    ECFAST_UNSUPPORTED,  /* the scheme is not defined for this curve, or for this tag */
    ECFAST_NO_RANDOMNESS /* from ecfast_host.h alone: the operating system gave none */
} ecfast_status;

/* What the CPU and the operating system support. 0 selects the portable code. */
typedef uint32_t ecfast_cpu;
#define ECFAST_CPU_ADX 1U
#define ECFAST_CPU_BMI2 2U
#define ECFAST_CPU_AVX2 4U
#define ECFAST_CPU_CLMUL 8U /* PCLMULQDQ or PMULL */
#define ECFAST_CPU_NEON 16U
#define ECFAST_CPU_VPCLMUL 32U
#define ECFAST_CPU_DIT 64U    /* Arm's data-independent timing: on while a call works on a scalar */
#define ECFAST_CPU_LANES 128U /* two AVX2 products in a cycle, as from Skylake and Zen 3 on */
#define ECFAST_CPU_IFMA 256U  /* AVX-512 F, VL and IFMA */
#define ECFAST_CPU_MCDT 512U  /* MXCSR may sway the time of vector products, so a call sets it */
#define ECFAST_CPU_AVX512 1024U     /* F and VL: there are more registers to wipe */
#define ECFAST_CPU_AVX_IFMA 2048U   /* IFMA's 256-bit products, with no AVX-512 */
#define ECFAST_CPU_WIDE 4096U       /* full-width 512-bit units and DQ, as on Zen 5's servers */
#define ECFAST_CPU_SLOW_START 8192U /* the first vector products after a pause stall the core */
#define ECFAST_CPU_NARROW 16384U /* a 64-bit product takes several cycles, so NEON's are faster */

/*
 * Asks the CPU, or on AArch64 the operating system. That is slow under a hypervisor, so keep the
 * answer. A host may clear any of its bits, but DIT, MCDT and AVX512 choose no back end: they only
 * guard secrets.
 */
ecfast_cpu ecfast_detect_cpu(void);

/*
 * Clears the bits that a user's choice rules out, and keeps the guards. The choice is "auto",
 * "no-ifma", "no-lanes" or "portable"; NULL and "" stand for the first. Any other has the effect of
 * the last, and gives ECFAST_UNSUPPORTED.
 */
ecfast_status ecfast_limit_cpu(ecfast_cpu *cpu, const char *choice);

/* The curves of this build, from index 0; NULL past the last. */
const ecfast_curve *ecfast_curve_at(size_t index);

/* The catalogue's name for the curve, such as "secp256r1". */
const char *ecfast_curve_name(const ecfast_curve *curve);
size_t ecfast_field_bytes(const ecfast_curve *curve);
size_t ecfast_order_bytes(const ecfast_curve *curve);

/* Writes n, the order of the base point G, in N big-endian bytes. */
void ecfast_order(const ecfast_curve *curve, uint8_t *order);

/* Kinds of work. Those of batches are each 8 times the single one. */
typedef enum {
    ECFAST_BASE_WORK = 1,  /* a secret times G, as in key generation and signing */
    ECFAST_POINT_WORK = 2, /* a secret times another point, as in key agreement */
    ECFAST_VERIFY_WORK = 4,
    ECFAST_BATCH_BASE_WORK = 8,
    ECFAST_BATCH_POINT_WORK = 16,
    ECFAST_BATCH_VERIFY_WORK = 32,
    ECFAST_ANY_WORK = 63
} ecfast_work;

/*
 * The back end for that work on `cpu`: "x86_64-ifma", "x86_64-avxifma", "x86_64-avx2",
 * "x86_64-adx", "aarch64", "x86_64-vpclmul", "x86_64-clmul", "aarch64-pmull", "portable64" or
 * "portable32". The first three leave what does not suit their lanes to the fourth. The short name
 * is for ECFAST_ANY_WORK.
 */
const char *ecfast_work_backend_name(const ecfast_curve *curve, ecfast_cpu cpu, ecfast_work work);
const char *ecfast_backend_name(const ecfast_curve *curve, ecfast_cpu cpu);

/*
 * The length of each `blinding` below: F on a binary curve, and 0 on a prime one, where it may be
 * NULL. Pass fresh, secret random bytes to every call. They randomise the projective coordinates of
 * a multiplication, and never change its result.
 */
size_t ecfast_blinding_bytes(const ecfast_curve *curve);

/*
 * Zeroes the registers that a call may change. With a `cpu` of 0, that covers those which code
 * built with the core's flags can use. With the CPU's features it also covers those of the C
 * library.
 */
void ecfast_wipe_registers(ecfast_cpu cpu);

/* Zeroes memory in a way that the compiler cannot remove, and then the registers, as for cpu 0. */
void ecfast_wipe(void *memory, size_t length);

/* As memcpy, but leaves no copy in a register. */
void ecfast_copy_secret(void *to, const void *from, size_t length);

/* Runs with DIT as the caller left it. */
ecfast_status ecfast_scalar_check(const ecfast_curve *curve, const uint8_t *scalar);

/*
 * Copies N random bytes, and clears the bits above the order's length. If ecfast_scalar_check then
 * accepts the candidate, it is a uniformly random scalar.
 */
void ecfast_scalar_candidate(const ecfast_curve *curve, uint8_t *candidate, const uint8_t *random);

ecfast_status ecfast_point_check(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *point);

/* SEC 1 compression: F + 1 bytes, a prefix of 02 or 03 and then x. */
ecfast_status ecfast_point_compress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *compressed,
                                    const uint8_t *point);
ecfast_status ecfast_point_decompress(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *point,
                                      const uint8_t *compressed);

ecfast_status ecfast_point_negate(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *negated,
                                  const uint8_t *point);

/* sum = p + q, also when p = q. Returns ECFAST_IDENTITY when p = -q. */
ecfast_status ecfast_point_add(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                               const uint8_t *p, const uint8_t *q);

/* product = scalar * G */
ecfast_status ecfast_mul_base(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                              const uint8_t *scalar, const uint8_t *blinding);

/* product = scalar * point */
ecfast_status ecfast_mul(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                         const uint8_t *scalar, const uint8_t *point, const uint8_t *blinding);

/*
 * Fixed-base speed for a point of the caller's. `tables` has ecfast_precomputed_bytes() bytes,
 * aligned for uint64_t. Its content is private to one curve of one build, and is not checked again:
 * never store it or take it from outside.
 */
size_t ecfast_precomputed_bytes(const ecfast_curve *curve);
ecfast_status ecfast_precompute(const ecfast_curve *curve, ecfast_cpu cpu, void *tables,
                                const uint8_t *point);
ecfast_status ecfast_mul_precomputed(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *product,
                                     const uint8_t *scalar, const void *tables,
                                     const uint8_t *blinding);

/* sum = u * G + v * point, for the residues u and v. May return ECFAST_IDENTITY. */
ecfast_status ecfast_mul_double_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                                        const uint8_t *u, const uint8_t *v, const uint8_t *point);

/*
 * The sum of `count` residues times as many points. May return ECFAST_IDENTITY.
 * `scratch` has ecfast_multiscalar_scratch_bytes() bytes, aligned for uint64_t, and overlaps
 * nothing. It stops growing at 32,768 terms, where it is under 16 MB.
 */
size_t ecfast_multiscalar_scratch_bytes(const ecfast_curve *curve, size_t count);
ecfast_status ecfast_multiscalar_vartime(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *sum,
                                         const uint8_t *residues, const uint8_t *points,
                                         size_t count, void *scratch);

/*
 * Makes a key pair from N uniformly random bytes by rejection sampling: bits
 * above the order's length are cleared, and a value outside [1, n - 1] gives
 * ECFAST_RETRY.
 */
ecfast_status ecfast_keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key,
                            uint8_t *public_key, const uint8_t *random, const uint8_t *blinding);

/* secret = the x coordinate of private_key * peer */
ecfast_status ecfast_ecdh(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret,
                          const uint8_t *private_key, const uint8_t *peer, const uint8_t *blinding);

/* secret = the x coordinate of cofactor * private_key * peer */
ecfast_status ecfast_ecdh_cofactor(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *secret,
                                   const uint8_t *private_key, const uint8_t *peer,
                                   const uint8_t *blinding);

/*
 * ECDSA. A digest may have any length; one longer than the order keeps its
 * leftmost bits. The nonce is a scalar, used as given. Signing returns
 * ECFAST_BAD_SCALAR for a bad key, and ECFAST_RETRY for a nonce that is out of
 * range or makes r or s zero. Verification accepts a high s.
 */
ecfast_status ecfast_ecdsa_sign(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *signature,
                                const uint8_t *private_key, const uint8_t *nonce,
                                const uint8_t *digest, size_t digest_length,
                                const uint8_t *blinding);
ecfast_status ecfast_ecdsa_verify_vartime(const ecfast_curve *curve, ecfast_cpu cpu,
                                          const uint8_t *signature, const uint8_t *public_key,
                                          const uint8_t *digest, size_t digest_length);

#ifdef __cplusplus
}
#endif

/*
 * Generated. Declares `ecfast_<name>` for each curve of this build, and defines
 * ECFAST_MAX_FIELD_BYTES and ECFAST_MAX_ORDER_BYTES.
 */
#include "ecfast_curves.h"

#endif
