/* SPDX-License-Identifier: MPL-2.0 */
/*
 * What the generator hands to the hand-written code. Four things vary, each on its own:
 *
 *   a curve       its numbers, as plain integers
 *   a family      its coordinates (ecfast_point.h)
 *   a back end    its routines, and the layout in which they hold a field element
 *   a multiplier  one way to do a whole multiplication, with its tables (ecfast_multiplier.h)
 *
 * A family that needs more of a back end has a struct of its own for that. So has a method, which
 * is the way that a curve's back ends multiply a variable point.
 */

#ifndef ECFAST_CURVE_H
#define ECFAST_CURVE_H

#include "ecfast.h"
#include "ecfast_limits.h"
#include "ecfast_word.h"

#if ECFAST_MAX_FIELD_BYTES > ECFAST_MAX_ORDER_BYTES
#define ECFAST_MAX_BYTES ECFAST_MAX_FIELD_BYTES
#else
#define ECFAST_MAX_BYTES ECFAST_MAX_ORDER_BYTES
#endif
#define ECFAST_MAX_WORDS (ECFAST_MAX_ELEMENT_BYTES / sizeof(ecfast_word))

typedef struct ecfast_context ecfast_context;
typedef struct ecfast_family ecfast_family;
typedef struct ecfast_parts ecfast_parts;

/* The integers below `value` that stand for a field's elements: `value` is p, or 2^bits. */
typedef struct {
    size_t bits;
    size_t words;
    ecfast_word value[ECFAST_MAX_WORDS];
} ecfast_range;

/* An odd prime m, whose residues are held in `words` words as x * R mod m. */
typedef struct {
    size_t bits;
    size_t words;
    size_t divsteps;         /* enough to invert any residue */
    ecfast_word low_inverse; /* 1 / m modulo the word size */
    ecfast_word value[ECFAST_MAX_WORDS];
    ecfast_word one[ECFAST_MAX_WORDS];           /* R mod m */
    ecfast_word radix_squared[ECFAST_MAX_WORDS]; /* R^2 mod m */
} ecfast_modulus;

/*
 * Updates `state` from `argument`. Each is a run of elements with no gaps, so the y of a point is
 * one element after its x. The routines on one element allow the two to be the same.
 */
typedef void ecfast_routine(ecfast_word *state, const ecfast_word *argument);

/* Copies affine point `index` of the `count` in `table`, reading every one. */
typedef void ecfast_lookup(ecfast_word *point, const ecfast_word *table, size_t count,
                           ecfast_word index);

/* Between an element and the integer that stands for it, in constant time and perhaps in place. */
typedef struct {
    void (*from_number)(const ecfast_context *context, ecfast_word *x, const ecfast_word *number);
    void (*to_number)(const ecfast_context *context, ecfast_word *number, const ecfast_word *x);
} ecfast_conversions;

/*
 * A curve fits only a core with the same sizes. Each curve names its conversions, and those name
 * their core, all with the sizes. So the static libraries of two such cores clash in a link.
 */
#define ECFAST_JOIN(name, field, order, element) name##_##field##_##order##_##element
#define ECFAST_WITH(name, field, order, element) ECFAST_JOIN(name, field, order, element)
#define ECFAST_SIZED(name)                                                                         \
    ECFAST_WITH(name, ECFAST_MAX_FIELD_BYTES, ECFAST_MAX_ORDER_BYTES, ECFAST_MAX_ELEMENT_BYTES)
#define ecfast_plain_conversions ECFAST_SIZED(ecfast_plain)
#define ecfast_montgomery_conversions ECFAST_SIZED(ecfast_montgomery)
#define ecfast_plain_limb_conversions ECFAST_SIZED(ecfast_plain_limb)
#define ecfast_montgomery_limb_conversions ECFAST_SIZED(ecfast_montgomery_limb)
ECFAST_HIDDEN extern const char ECFAST_SIZED(ecfast_core);
ECFAST_HIDDEN extern const char *const ECFAST_SIZED(ecfast_needed_core);

/* For limbs that fill their words, and hold x itself or x * R. See ecfast_conversions.c. */
ECFAST_HIDDEN extern const ecfast_conversions ecfast_plain_conversions;
ECFAST_HIDDEN extern const ecfast_conversions ecfast_montgomery_conversions;

/* The same for short limbs, two to a word. */
ECFAST_HIDDEN extern const ecfast_conversions ecfast_plain_limb_conversions;
ECFAST_HIDDEN extern const ecfast_conversions ecfast_montgomery_limb_conversions;

/*
 * How some back ends hold an element, and the curve's constants in that form. Apart from the
 * conversions, the core only copies elements, and takes a reduced 0 to have all its words zero.
 */
typedef struct {
    size_t words;
    const ecfast_conversions *conversions;
    const ecfast_word *limb_widths; /* of short limbs: in bits, and ending with 0 */
    const ecfast_word *radix;       /* the element R, where x is held as x * R */
    const ecfast_word *one;
    const ecfast_word *a;
    const ecfast_word *b;
} ecfast_layout;

typedef struct {
    const char *name;
    ecfast_cpu needs;
    const ecfast_layout *layout;

    /* In the field, on a state x and an argument y. */
    ecfast_routine *mul;    /* x = x * y */
    ecfast_routine *square; /* x = y^2 */
    ecfast_routine *add;    /* x = x + y */
    ecfast_routine *sub;    /* x = x - y */
    ecfast_routine *reduce; /* x = y, in the one form that is fully reduced */

    /* (X, Y, Z) *= 2. The argument is the curve's a. */
    ecfast_routine *point_double;
    /*
     * (X, Y, Z) += (x, y). Equal points give Z = X = 0. On an Edwards curve that is the only
     * exception. On others Z must not be 0, and opposite points give Z = 0 and X != 0.
     */
    ecfast_routine *point_add;
    /* The same, in the family's form for additions with no doubling between them. */
    ecfast_routine *point_add_chained;
    ecfast_lookup *lookup;

    /* Modulo the order, with results fully reduced. R is 2 to the width of the order's words. */
    ecfast_routine *order_mul; /* x = x * y / R, for an x of any value */
    ecfast_routine *order_add; /* x = x + y */

    /* The structs that the headers of the curve's family and method define. */
    const void *of_family;
    const void *of_method;
} ecfast_backend;

/* What one operation works with. */
struct ecfast_context {
    const ecfast_curve *curve;
    const ecfast_backend *backend;
    const ecfast_layout *layout;
    size_t words;            /* of a field element */
    const uint8_t *blinding; /* the caller's, for an operation with a secret scalar */
    ecfast_cpu cpu;
};

/* On the first back end that `cpu` runs. */
ECFAST_HIDDEN ecfast_context ecfast_context_for(const ecfast_curve *curve, ecfast_cpu cpu);
ECFAST_HIDDEN ecfast_context ecfast_blinded_context(const ecfast_curve *curve, ecfast_cpu cpu,
                                                    const uint8_t *blinding);

/* Prepares a k below n for a loop that doubles, in constant time. See ecfast_digits.h. */
typedef void ecfast_splitter(const ecfast_context *context, ecfast_parts *parts,
                             const ecfast_word *k);

/* The mask of whether (x, y), which is on the curve, has order n. */
typedef ecfast_word ecfast_subgroup_test(const ecfast_context *context, const ecfast_word *xy);

/* A curve with a group, or a subgroup, of odd prime order n. */
struct ecfast_curve {
    const char *name;
    const size_t *place;            /* among the curves of its form, in the lists of this build */
    const ecfast_backend *backends; /* fastest first; the last needs nothing */

    /* These three are NULL unless the curve is in Weierstrass form. */
    const ecfast_family *family;
    ecfast_splitter *split;
    ecfast_subgroup_test *has_order_n;

    ecfast_range field;
    ecfast_modulus order;                   /* in no fewer words than the field's integers */
    ecfast_word cofactor[ECFAST_MAX_WORDS]; /* times the order's R */
    size_t window;                          /* for a variable point */
};

/* Generated; each ends with NULL. */
ECFAST_HIDDEN extern const ecfast_curve *const ecfast_curve_list[];
ECFAST_HIDDEN extern const ecfast_montgomery_curve *const ecfast_montgomery_list[];

#endif
