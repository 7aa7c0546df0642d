/* Every hook that a kernel of a prime field supplies. A kernel is one layout of the field with its
 * products, and a unit chooses it by three macros:
 *
 *   FP_WAYS        1, 4 or 8 elements in step
 *   FP_MULTIPLIER  32, 52 or 64: the bits of each factor that the machine multiplies
 *   FP_SATURATED   defined for limbs that are whole words (saturated.h); otherwise limbs.h serves
 *
 * The field's generated header holds the constants and the reductions. This file comes after the
 * kernel, so the compiler holds it to these types. No branch, address or division depends on a
 * limb, a result may be the same array as an operand, and field.h defines the weights. */
#pragma once

/* An element is FP_LIMBS limbs, and FP_ONE is its 1. With FP_MONTGOMERY that has a factor, and a
 * product by FP_ONE_SQUARED brings a number in. A product takes weights up to FP_OPERAND_WEIGHT.
 * In a checked build, LIMBS_WITHIN(a, bounds, times) asserts that the limbs are within a multiple
 * of FP_UNIT, which is one unit of weight, or of FP_OPERAND. */
_Static_assert(FP_LIMBS >= FP_WORDS && FP_OPERAND_WEIGHT >= 0, "a layout");

/* A kernel that takes these from assembly defines ASSEMBLY, and declares them itself. */
#ifndef ASSEMBLY
/* Weight 1, from operands. */
static void limbs_mul(limb *r, const limb *a, const limb *b);
static void limbs_sqr(limb *r, const limb *a);
/* The weights add up, to at most FP_MOST_WEIGHT. A subtrahend has at most 1, and counts as 2. */
static void limbs_add(limb *r, const limb *a, const limb *b);
static void limbs_sub(limb *r, const limb *a, const limb *b);
/* a factor + b, for an operand a and a factor up to FP_MOST_FACTOR. Only a carry need take it. */
static void limbs_scale(limb *r, const limb *a, limb factor, const limb *b);
#endif

/* Weight 0, from any weight. */
static void limbs_carry(limb *r, const limb *a);
/* Weight 0, from the low FP_BITS bits of FP_WORDS words, and with no Montgomery factor put in. */
static void limbs_unpack(limb *r, const limb *words);
/* The words of the least residue, from weight 0. The two arrays do not overlap. */
static void limbs_pack(limb *words, const limb *a);

/* Optional, for a curve with A24_FRACTION on saturated limbs: a factor / 2^64, with weight 1, for a
 * factor below 2^32. */
#if defined(A24_FRACTION) && defined(FP_SATURATED)
static void limbs_times_fraction(limb *r, const limb *a, limb factor);
#endif
