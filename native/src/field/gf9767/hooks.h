/* Every hook that a kernel of GF(9767^19) supplies. A kernel is one layout of the field with its
 * products. A unit defines WAYS, includes its kernel, and then the algorithms, which reach these
 * through field.h. This file comes after the kernel, so the compiler holds it to these types.
 *
 * For every hook: no branch, address or division depends on a coefficient, a mask or an index; a
 * result may be the same object as an operand; and coefficient 19 of every element is and stays 0.
 * A "size" is the absolute value of a coefficient, and a mask is all ones or 0 in each way. */
#pragma once
#include "../../base/ways.h"
#include "params.h"

/* ---- Required. vector.h has all but raw_load and the products, for any layout in vectors. ---- */

/* `raw` is an element for each way, as signed 16-bit coefficients, and all zero bytes are 0.
 * `coefficient_pair` is a 32-bit integer that may alias it. */
_Static_assert(sizeof(raw) >= WAYS * sizeof(coefficients) && sizeof(coefficient_pair) == 4, "raw");

/* The largest size that a product takes in its first operand. The second has half of it. */
_Static_assert(OPERAND_LIMIT >= 16383 && OPERAND_LIMIT <= INT16_MAX, "what the formulas may use");

/* Where one way has coefficients 2m and 2m + 1, the first in the low half. For each m the ways are
 * neighbours, except in the x4 kernels, which therefore cannot use encoding.h. */
INLINE coefficient_pair *raw_pair(const raw *a, size_t way, size_t m);

static void raw_copy(raw *r, const raw *a);
/* The same element in every way. `from` is aligned to 4 bytes, and nothing past it is read. */
static void raw_load(raw *r, const coefficients *from);

/* Exact and unreduced. The caller keeps the results within 16 bits. */
static void raw_add(raw *r, const raw *a, const raw *b);
static void raw_sub(raw *r, const raw *a, const raw *b);
static void raw_negate_if(raw *r, const raw *a, word mask);

/* The same residues, within shrunk_bound of the operand's size. */
static void raw_shrink(raw *r, const raw *a);
/* Each coefficient, of any size, times FRACTION(k) or its own multiplier: from -4883 to 4883. */
static void raw_scale(raw *r, const raw *a, uint32_t fraction);
static void raw_scale_each(raw *r, const raw *a, const multipliers *by);

/* Replaces r by a where the mask is set. raw_gather may assume that r is 0 there. */
static void raw_take(raw *r, const raw *a, word mask);
static void raw_gather(raw *r, const raw *a, word mask);
/* The mask of the ways whose coefficients are all 0, as integers. */
static word raw_is_zero(const raw *a);

/* a b / R, a^2 / R and a b / R - minus, at most REDUCED in size, for any operands that
 * fe_check_product accepts. A kernel that takes them from assembly defines ASSEMBLY, and declares
 * them itself; its frames are then fixed, which the depth of a wipe counts on. */
#ifndef ASSEMBLY
static void raw_mul(raw *r, const raw *a, const raw *b);
static void raw_sqr(raw *r, const raw *a);
static void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus);
#endif

/* ---- Optional. The kernel defines the macro, and with it the functions. ---- */

/* raw_mul, where the product lies in GF(p); and where k, which is reduced, does. */
#ifdef SUBFIELD_PRODUCTS
static void raw_mul_to_subfield(raw *r, const raw *a, const raw *b);
static void raw_mul_by_subfield(raw *r, const raw *k, const raw *a);
#else
#define raw_mul_to_subfield raw_mul
#define raw_mul_by_subfield raw_mul
#endif

/* Copies entry `index` of `count`, a multiple of 4, and reads them all. An entry is two
 * `coefficients`. It serves windows and combs, so `fe` must be laid out as `coefficients`. */
#ifdef LOOK_UP
static void raw_look_up(void *pair, const void *table, size_t count, word index);
#endif

/* The same for combs alone, into any layout of one way. `count` is even. */
#ifdef SCAN_ENTRIES
static void raw_scan_entries(raw *u, raw *y, const void *table, uint32_t count, word index);
#endif

/* The exact sum of `count` bytes, a multiple of 8, each times its weight. */
#ifdef WEIGHS_BYTES
static int32_t raw_weigh_bytes(const uint8_t *bytes, const int16_t *weights, int count);
#endif

/* Macros that name a function, in place of the plain C:
 *
 *   limb_product(a, b)        scalar.h's 64-bit product of two 32-bit limbs, in constant time
 *   PERMUTATION(state, iota)  Keccak-f[1600] on one state of 25 lanes, given the round constants
 *   wipe_registers()          zeroes the vector registers, after an operation on secrets
 *
 * Macros that only tune the algorithms:
 *
 *   INLINE_FIELD      inline all of field.h, as the products are inlined or are bare calls
 *   WORD_MULTIPLIERS  `multipliers` holds 32-bit words; defined before params.h is included
 *   POWER_MULTIPLIERS `multipliers` holds the ratio of a geometric sequence; defined there too
 *   SUMS_COLUMNS      0 or 1: whether a comb's columns are first summed in affine coordinates
 *   KECCAK_WAYS       how many states one permutation takes in step; it divides WAYS */
