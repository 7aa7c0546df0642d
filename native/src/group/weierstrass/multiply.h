/* Selects the unit's window_multiply(point, k), which multiplies a projective point in place.
 * Units that spread one point over four lanes, and Curve13318, use complete formulas. */
#pragma once
#include "entries.h"
#if FAMILY_NIST && FP_WAYS == WAYS
#include "jacobian_window.h"
#else
#include "window.h"
#endif
