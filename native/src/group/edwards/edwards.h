/* Points on -x^2 + y^2 = 1 + d x^2 y^2. The formulas have no exception among points of odd order,
 * and none at all if -1 is a square and d is not, as on the curve of Ed25519.
 *
 * A packed point is (Y, X, Z, T), with T = XY/Z. A packed addend is (Y + X, Y - X, 2Z, 2dT); in a
 * table it is scaled so that its third element is 1.
 *
 * Each layout has a type `edwards`, and the same functions. edwards_add subtracts if the bit
 * `negative` is set, and may spare a product for an addend that is `from_table`. */
#pragma once
#include "../../field/prime/packed.h"

#if FP_WAYS == 1
#include "in_sequence.h"
#else
#include "in_quads.h"
#endif
