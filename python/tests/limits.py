# SPDX-License-Identifier: MPL-2.0
"""Every limit on size, stack, memory or speed that a test or a gate holds the product to."""

# Size, in bytes.

# What a series may add to the stripped freebl.
FREEBL_WITH_ALL_CURVES = 3_300_000
FREEBL_WITH_A_BROWSERS_CURVES = 938_000  # --curves nist,25519
FREEBL_WITH_NIST_CURVES = 760_000
FREEBL_WITH_NIST_CURVES_ALONE = 600_000  # --ecfast-only
FREEBL_WITH_NIST_CURVES_ALONE_ON_3_87 = 620_000  # which has less of its own to drop

# A generated file of code: a plain one, one of lanes or of a wide field, and one that is both.
GENERATED_FILE = 125_000, 250_000, 300_000

# Stack and memory, in bytes.

STACK_OF_A_PYTHON_THREAD = 32 * 1024  # the least that Python allows
STACK_OF_A_CALL = 26_000  # or of a batch of verifications; the rest of that thread's is Python's
STACK_ON_A_BROWSERS_CURVES = 12 * 1024  # for one operation on P-256, P-384 or Curve25519
STACK_OF_A_BATCH = 44 * 1024
GROWTH_IN_A_MILLION_OPERATIONS = 500_000
PEAK_TO_SIGN_OR_VERIFY_2_GB = 100_000_000

# What the readers of key files may take for damaged input.
READERS_BYTES = 1 << 30
READERS_SECONDS_FOR_ONE_FILE = 5  # in the fuzzer
READERS_CPU_SECONDS_FOR_ALL_FILES = 300  # which stops a test that would never end

# Speed, as the most that our time may be over the other side's in the same run. Only gates read
# these, since `make test` times nothing.

VERIFY_MANY_OVER_PEER = {"secp256r1": 0.4, "secp384r1": 0.2, "secp521r1": 0.3, "secp256k1": 0.5}
BATCH_OVER_INTEL = 0.9
ED25519_BATCH_OVER_AWS_LC = 0.2  # for each signature verified
TWO_CORES_OVER_ONE = 1 / 1.8
LONG_SUM_OVER_SHORTER = 1  # for each point

KEY_FILE_OVER_CRYPTOGRAPHY = 3
KEY_FILE_MICROSECONDS = 3  # which is always quick enough

WINDOWS_OVER_LINUX = 1.1
WORST_PLACE_OF_STACK_OVER_MEDIAN = 1.1

HOST_OVER_STOCK = 1  # the provider, nginx, the GOST engine, Firefox and NSS's handshakes
PROVIDER_OVER_STOCK_ON_BINARY_CURVES = 1 / 10
PROVIDER_OVER_OPENSSL_3_0_ON_P384 = 1 / 4

# The GOST engine must also beat Table 2 of Belyavsky et al., "Set It and Forget It! Turnkey ECC for
# Instant Integration" (2020), which timed what is now the stock engine's code on another machine.
# These are its thousands of cycles for keygen, derive, sign and verify.
GOST_ENGINE_KILOCYCLES = {
    "id-GostR3410-2001-CryptoPro-A-ParamSet": (123, 385, 91, 404),
    "id-GostR3410-2001-CryptoPro-B-ParamSet": (129, 449, 101, 461),
    "id-GostR3410-2001-CryptoPro-C-ParamSet": (180, 639, 145, 662),
    "id-tc26-gost-3410-2012-256-paramSetA": (101, 204, 69, 240),
    "id-tc26-gost-3410-2012-512-paramSetA": (664, 2197, 625, 2405),
    "id-tc26-gost-3410-2012-512-paramSetB": (652, 2359, 619, 2550),
    "id-tc26-gost-3410-2012-512-paramSetC": (515, 1262, 478, 1387),
}

# Our modelled cycles over those of s2n-bignum's better form, on the Neoverse N1 and V2.
MODELLED_OVER_S2N_BIGNUM = {
    ("X25519", "derive"): (1.0, 0.95),
    ("X25519", "keygen"): (0.9, 0.9),
    ("secp256r1", "derive"): (0.85, 0.95),
    ("secp384r1", "derive"): (0.85, 0.9),
}
MODELLED_OVER_AWS_LC = 1  # for signing, verification and P-521

# Speed, where there is no other side.

IMPORT_MICROSECONDS = 50_000
SOURCE_INSTALL_SECONDS = 240
