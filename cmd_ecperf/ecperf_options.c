/* SPDX-License-Identifier: MPL-2.0 */

#include "ecperf_options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "ecperf_nss.h"
#include "plstr.h"
#include "prtypes.h"

const char ecperf_usage[] =
    "Usage: ecperf [-i iterations] [-t threads] [-nsA] [-c curves] [-o operations] [-fp] [--json]\n"
    "              [--cold]\n"
    "  -i N     calls of each operation on each thread (default 100)\n"
    "  -t N     threads (default 1)\n"
    "  -n       the NIST curves, Curve25519 and Ed25519 (default)\n"
    "  -s       the SECG curves\n"
    "  -c LIST  these curves, such as P-256,secp384r1\n"
    "  -o LIST  these of keygen,derive,sign,verify (default all)\n"
    "  -f       through freebl (default)\n"
    "  -p       through PKCS #11\n"
    "  -A, -a   every curve, through both\n"
    "  --json   JSON in place of text\n"
    "  --cold   empty the caches before each call\n"
    "  -h       this help\n"
    "-n, -s and -A skip a curve that the library lacks; with -c, that is an error.\n";

enum { IN_NIST = 1, IN_SECG = 2, IN_ALL = IN_NIST | IN_SECG };

static const struct {
    ecperf_curve curve;
    unsigned groups;
} curve_table[] = {
    { { "secp256r1", "NIST-P256", SEC_OID_SECG_EC_SECP256R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "secp384r1", "NIST-P384", SEC_OID_SECG_EC_SECP384R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "secp521r1", "NIST-P521", SEC_OID_SECG_EC_SECP521R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "curve25519", "Curve25519", SEC_OID_CURVE25519, ECPERF_XDH }, IN_NIST },
    { { "ed25519", "Ed25519", ECPERF_OID_ED25519, ECPERF_EDDSA }, IN_NIST },
    /* Stock NSS has OIDs for the rest, but no arithmetic. */
    { { "secp192r1", "NIST-P192", SEC_OID_SECG_EC_SECP192R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "secp224r1", "NIST-P224", SEC_OID_SECG_EC_SECP224R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "secp160r1", "SECP-160R1", SEC_OID_SECG_EC_SECP160R1, ECPERF_WEIERSTRASS }, IN_SECG },
    { { "secp160k1", "SECP-160K1", SEC_OID_SECG_EC_SECP160K1, ECPERF_WEIERSTRASS }, IN_SECG },
    { { "secp192k1", "SECP-192K1", SEC_OID_SECG_EC_SECP192K1, ECPERF_WEIERSTRASS }, IN_SECG },
    { { "secp224k1", "SECP-224K1", SEC_OID_SECG_EC_SECP224K1, ECPERF_WEIERSTRASS }, IN_SECG },
    { { "secp256k1", "SECP-256K1", SEC_OID_SECG_EC_SECP256K1, ECPERF_WEIERSTRASS }, IN_SECG },
    { { "sect163k1", "NIST-K163", SEC_OID_SECG_EC_SECT163K1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect233k1", "NIST-K233", SEC_OID_SECG_EC_SECT233K1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect283k1", "NIST-K283", SEC_OID_SECG_EC_SECT283K1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect409k1", "NIST-K409", SEC_OID_SECG_EC_SECT409K1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect571k1", "NIST-K571", SEC_OID_SECG_EC_SECT571K1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect163r2", "NIST-B163", SEC_OID_SECG_EC_SECT163R2, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect233r1", "NIST-B233", SEC_OID_SECG_EC_SECT233R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect283r1", "NIST-B283", SEC_OID_SECG_EC_SECT283R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect409r1", "NIST-B409", SEC_OID_SECG_EC_SECT409R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect571r1", "NIST-B571", SEC_OID_SECG_EC_SECT571R1, ECPERF_WEIERSTRASS }, IN_ALL },
    { { "sect239k1", "SECT-239K1", SEC_OID_SECG_EC_SECT239K1, ECPERF_WEIERSTRASS }, IN_SECG },
};

PR_STATIC_ASSERT(PR_ARRAY_SIZE(curve_table) <= ECPERF_MAX_CURVES);

static ecperf_choice *
select_curve(ecperf_options *options, const ecperf_curve *curve)
{
    for (size_t i = 0; i < options->curve_count; i++) {
        if (options->curves[i].curve == curve) {
            return &options->curves[i];
        }
    }
    options->curves[options->curve_count].curve = curve;
    return &options->curves[options->curve_count++];
}

static void
select_groups(ecperf_options *options, unsigned groups)
{
    for (size_t i = 0; i < PR_ARRAY_SIZE(curve_table); i++) {
        if (curve_table[i].groups & groups) {
            select_curve(options, &curve_table[i].curve);
        }
    }
}

static const char *
without_nist(const char *name)
{
    name += strspn(name, " ");
    return PL_strncasecmp(name, "NIST", 4) == 0 ? name + 4 : name;
}

/* Ignores case, separators and a "NIST" prefix. */
static bool
same_name(const char *a, const char *b)
{
    for (a = without_nist(a), b = without_nist(b);; a++, b++) {
        a += strspn(a, " -_");
        b += strspn(b, " -_");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return !*a && !*b;
        }
    }
}

static bool
select_named(ecperf_options *options, const char *name)
{
    if (same_name(name, "X25519")) {
        name = "curve25519";
    }
    for (size_t i = 0; i < PR_ARRAY_SIZE(curve_table); i++) {
        const ecperf_curve *curve = &curve_table[i].curve;
        if (same_name(name, curve->name) || same_name(name, curve->label)) {
            select_curve(options, curve)->named = true;
            return true;
        }
    }
    fprintf(stderr, "Error: unknown curve '%s'. The curves are:", name);
    for (size_t i = 0; i < PR_ARRAY_SIZE(curve_table); i++) {
        fprintf(stderr, " %s", curve_table[i].curve.name);
    }
    fprintf(stderr, "\n");
    return false;
}

/* `letter` is one of "itoc". */
static int
apply_value(ecperf_options *options, int letter, char *value)
{
    ecperf_plan *plan = &options->plan;
    bool ok = true;

    if (letter == 'i') {
        ok = ecperf_parse_count("-i", value, ECPERF_MAX_CALLS, &plan->iterations);
    } else if (letter == 't') {
        ok = ecperf_parse_count("-t", value, ECPERF_MAX_THREADS, &plan->threads);
    } else if (letter == 'o') {
        ok = ecperf_parse_operations(value, &plan->operations);
    } else {
        for (char *name = ecperf_next_item(&value); name; name = ecperf_next_item(&value)) {
            if (!select_named(options, name)) {
                return ECPERF_EXIT_NO_SUCH_CURVE;
            }
        }
    }
    return ok ? ECPERF_EXIT_OK : ECPERF_EXIT_USAGE;
}

/*
 * Takes one or more letters, as in -fp. ecperf has always read its letters without regard
 * to case, which makes -a the same as -A.
 */
static bool
apply_switches(ecperf_options *options, const char *argument)
{
    if (argument[0] != '-' || argument[1] == '\0') {
        return false;
    }
    for (const char *letter = argument + 1; *letter; letter++) {
        switch (tolower((unsigned char)*letter)) {
            case 'a':
                select_groups(options, IN_ALL);
                options->freebl = options->pkcs11 = true;
                break;
            case 'n':
                select_groups(options, IN_NIST);
                break;
            case 's':
                select_groups(options, IN_SECG);
                break;
            case 'f':
                options->freebl = true;
                break;
            case 'p':
                options->pkcs11 = true;
                break;
            case 'h':
                options->help = true;
                break;
            default:
                return false;
        }
    }
    return true;
}

/* The letter of an option that takes a value, or 0. */
static int
value_letter(const char *argument)
{
    if (argument[0] != '-' || strlen(argument) != 2) {
        return 0;
    }
    int letter = tolower((unsigned char)argument[1]);
    return strchr("itoc", letter) ? letter : 0;
}

int
ecperf_parse_options(ecperf_options *options, int argc, char **argv)
{
    memset(options, 0, sizeof(*options));
    options->plan = ecperf_default_plan;

    for (int i = 1; i < argc; i++) {
        int letter = value_letter(argv[i]);
        if (letter && i + 1 == argc) {
            fprintf(stderr, "Error: %s needs a value\n", argv[i]);
            return ECPERF_EXIT_USAGE;
        }
        if (letter) {
            int status = apply_value(options, letter, argv[++i]);
            if (status != ECPERF_EXIT_OK) {
                return status;
            }
        } else if (strcmp(argv[i], "--json") == 0) {
            options->plan.json = true;
        } else if (strcmp(argv[i], "--cold") == 0) {
            options->plan.cold = true;
        } else if (strcmp(argv[i], "--help") == 0) {
            options->help = true;
        } else if (!apply_switches(options, argv[i])) {
            fprintf(stderr, "Error: unknown option '%s'\n%s", argv[i], ecperf_usage);
            return ECPERF_EXIT_USAGE;
        }
    }

    if (options->plan.iterations > ECPERF_MAX_CALLS / options->plan.threads) {
        fprintf(stderr, "Error: iterations times threads may be at most %d\n", ECPERF_MAX_CALLS);
        return ECPERF_EXIT_USAGE;
    }
    if (options->curve_count == 0) {
        select_groups(options, IN_NIST);
    }
    if (!options->pkcs11) {
        options->freebl = true;
    }
    return ECPERF_EXIT_OK;
}
