/* The steps of the co-Z ladder (Hamburg, "Faster Montgomery and double-add ladders for short
 * Weierstrass curves", 2020), as three rounds of four products. ../ladder.h has the rest.
 *
 * With the fields of ladder_state as XQ, XR, YQ, YR and G, a step is:
 *
 *   q = XQ G,  r = XR G,  L = YQ YR,  H = YR^2      J = r - L,  M = J + r - H
 *   K = (q - L) H,  r J,  L J,  H L                 D = K + r J,  U = K + L J
 *   D K,  D r J,  D M,  U H
 *
 * The new state is XQ = H L, XR = D + H L, YQ = U H, YR = D M + U H, G = D K + D r J and slope M.
 * D^2 takes two lanes so that D needs no reduction between the last two rounds. */
#pragma once
#include "../../../field/gf9767/lane_moves.h"
#include "interface.h"

/* `state` is (G, XR, YR, YQ), and lane 0 of `xq` is XQ. Lane 2 of `slope` receives M. */
INLINE void run_ladder_step(fe *state, fe *xq, fe *slope, uint32_t swap_mask) {
  const word HIGH_LANES = {0, 0, ~0U, ~0U}, ODD_LANES = {0, ~0U, 0, ~0U};
  fe a, b, first, second, third, term, zero;
  fe_zero(&zero);

  FE_MERGE(&a, xq, state, 0, 5, 6, 7);
  fe_swap_pairs_if(&a, &a, HIGH_LANES ^ swap_mask);                  /* XQ, XR, YQ, YR */
  fe_swap_pairs_if(&b, state, ODD_LANES ^ (HIGH_LANES & swap_mask)); /* G, G, YR, YR */
  fe_mul(&first, &a, &b);                                            /* q, r, L, H */

  FE_PERMUTE(slope, &first, 0, 1, 1, 3);
  FE_MERGE(&term, &first, &zero, 2, 2, 2, 7);
  FE_PERMUTE(&b, &first, 3, 1, 2, 2);
  fe_sub(&a, slope, &term); /* q - L, J, J, H: bound 9768 */
  fe_mul(&second, &a, &b);  /* K, r J, L J, H L */

  FE_PERMUTE(&term, &first, 1, 1, 3, 3);
  fe_add(slope, slope, &a);
  fe_sub(slope, slope, &term); /* lanes 2 and 3 are M and H: bound 19536 */
  fe_scale(slope, slope, FRACTION(1));
  FE_PERMUTE(&a, &second, 0, 0, 0, 0);
  FE_PERMUTE(&term, &second, 1, 1, 1, 2);
  fe_add(&a, &a, &term); /* D, D, D, U: bound 9768 */
  FE_MERGE(&b, &second, slope, 0, 1, 6, 7);
  fe_mul(&third, &a, &b); /* D K, D r J, D M, U H */

  FE_PERMUTE(xq, &second, 3, 3, 3, 3);
  fe_add(&a, &a, xq); /* lane 1 is XR: bound 14652 */
  FE_MERGE(&term, &third, &zero, 1, 5, 3, 7);
  FE_MERGE(state, &third, &a, 0, 5, 2, 3);
  fe_add(state, state, &term); /* bound 19536 */
  fe_shrink(state, state);
  fe_within(state, LADDER_BOUND), fe_within(xq, LADDER_BOUND);
}

void X4(run_ladder)(ladder_state *state, const scalar *swaps) {
  fe lanes, xq, slope;
  const coefficients *inputs[] = {&state->gap, &state->x[1], &state->y[1], &state->y[0]};
  fe_load_lanes(&lanes, inputs, LADDER_BOUND);
  fe_load(&xq, &state->x[0]);
  KEEP_LOOP for (size_t i = ORDER_BITS; i--;) {
    run_ladder_step(&lanes, &xq, &slope, mask_of_bit(scalar_bit(swaps, i)));
  }
  coefficients *outputs[] = {&state->gap, &state->x[1], &state->y[1], &state->y[0]};
  fe_store_lanes(outputs, &lanes);
  fe_store_lanes((coefficients *[]){&state->x[0], NULL, NULL, NULL}, &xq);
  fe_store_lanes((coefficients *[]){NULL, NULL, &state->slope, NULL}, &slope);
}
