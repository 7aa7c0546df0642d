/* The products of kernel_lanes.h: c[k] = sum of a[i] T[k - i], where T[j] = b[j] and
 * T[j - 19] = 2 b[j]. */
#pragma once

/* Sets pairs[18 + j] = (T[j], T[j - 1]) for j from -reach to reach, where reach is 9 or 18. */
INLINE void matrix_pairs(staged vec pairs[37], const raw *b, int reach) {
  UNROLL for (int j = 1; j < DEGREE; j++) {
    vec pair = j % 2 ? swap_halves(b->v[j / 2]) : join_halves(b->v[j / 2], b->v[j / 2 - 1]);
    if (j <= reach) pairs[18 + j] = pair;
    if (DEGREE - j <= reach) pairs[j - 1] = add16(pair, pair);
  }
  pairs[18] = join_halves(b->v[0], swap_halves(add16(b->v[9], b->v[9])));
}

INLINE void reduce_sums(raw *r, staged const vec sums[PADDED]) {
  KEEP_LOOP for (int m = 0; m < VECS; m++) r->v[m] =
      reduce_interleaved(sums[2 * m], sums[2 * m + 1]);
}

/* Adds ten columns of the matrix, less those of `less` if there is one, to ten sums. The pointers
 * are to the pairs on the diagonal. Outputs of one parity share their pairs. */
INLINE void add_block(staged vec *to, staged const vec *from, const vec columns[5],
                      staged const vec *pairs, staged const vec *less) {
  KEEP_LOOP for (int parity = 0; parity < 2; parity++) {
    vec rows[9];
    UNROLL for (int k = 0; k < 5; k++) {
      UNROLL for (int d = k ? k : -4; d <= k; d++) {
        rows[4 + d] =
            less ? sub16(pairs[parity + 2 * d], less[parity + 2 * d]) : pairs[parity + 2 * d];
      }
      vec sum = from ? from[parity + 2 * k] : constant32(CENTRE);
      UNROLL for (int m = 5; m--;) sum = dot_add(sum, columns[m], rows[4 + k - m]);
      pin(sum);
      to[parity + 2 * k] = sum;
    }
  }
}

/* Three half-size Toeplitz products in place of four. With halves a0, a1 and blocks T-, T0, T+:
 * c0 = T0 (a0 + a1) + (T- - T0) a1 and c1 = T0 (a0 + a1) + (T+ - T0) a0. A difference of blocks is
 * at most 4 times b's bound, and sums may wrap on the way. */
OUTLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  staged vec pairs[38], sums[PADDED], common[PADDED / 2];
  vec columns[5];
  matrix_pairs(pairs, b, 18);
  pairs[37] = splat32(0); /* only coefficient 19 sees it */
  UNROLL for (int m = 0; m < 5; m++) columns[m] = add16(a->v[m], a->v[m + 5]);
  add_block(common, NULL, columns, pairs + 18, NULL);
  KEEP_LOOP for (int half = 0; half < 2; half++) {
    UNROLL for (int m = 0; m < 5; m++) columns[m] = a->v[5 - 5 * half + m];
    add_block(sums + 10 * half, common, columns, pairs + 8 + 20 * half, pairs + 18);
  }
  sums[DEGREE] = constant32(CENTRE);
  KEEP_LOOP for (int m = 0; minus && m < VECS; m++) {
    sums[2 * m] = dot_add(sums[2 * m], minus->v[m], constant32(PAIR(-R, 0)));
    sums[2 * m + 1] = dot_add(sums[2 * m + 1], minus->v[m], constant32(PAIR(0, -R)));
  }
  reduce_sums(r, sums);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) { raw_mul_sub(r, a, b, NULL); }

/* The terms of c[k] mirror each other around i = k/2 and i = (k + 19)/2, so it is enough to take
 * the ten from the first to the second. One end is a true square, and the other nine count twice.
 */
OUTLINE void raw_sqr(raw *r, const raw *a) {
  staged vec pairs[37], sums[PADDED];
  matrix_pairs(pairs, a, 9);
  sums[DEGREE] = constant32(CENTRE);
  UNROLL for (int parity = 0; parity < 2; parity++) {
    vec once[DEGREE], twice[DEGREE]; /* (a[i], a[i + 1]), and its double */
    UNROLL for (int start = parity; start < 10; start += 2) {
      UNROLL for (int i = start < 2 ? start : start + 8; i <= start + 8; i += 2) {
        once[i] = i % 2 ? swap_halves(join_halves(a->v[i / 2 + 1], a->v[i / 2])) : a->v[i / 2];
        twice[i] = add16(once[i], once[i]);
      }
      UNROLL for (int k = MAX(2 * start - 1, 0); k <= 2 * start; k++) {
        vec sum = constant32(CENTRE);
        UNROLL for (int i = start; i <= start + 8; i += 2) {
          vec column = twice[i];
          if (2 * i == k) column = join_halves(once[i], twice[i]);
          if (2 * i + 2 == k + DEGREE) column = join_halves(twice[i], once[i]);
          sum = dot_add(sum, column, pairs[18 + k - i]);
        }
        pin(sum);
        sums[k] = sum;
      }
    }
  }
  reduce_sums(r, sums);
}
