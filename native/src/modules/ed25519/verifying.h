/* Algorithm 2 of Chalkias, Garillot and Nikolaenko's "Taming the many EdDSAs": S is below the
 * order, A and R are canonical, A is not of small order, and 8 (R + e A - S B) is the identity.
 *
 * The factor 8 removes every part of small order, so the scalars count modulo the order alone. Each
 * way of checking may therefore scale them as it likes, and all give the same verdict. */
#pragma once
#include "../../scalar/split.h"
#include "points.h"

enum { BASE_PIECES = 2, PIECE_BITS = 128, BASE_BITS = 6, POINT_BITS = 2 };
#include "../../group/edwards/base_addends.h"

HANDLER(challenge) {
  scalar e;
  copy_bytes(OUT, IN(challenge, signature), SIGNATURE_BYTES),
      copy_bytes(OUT + SIGNATURE_BYTES, IN(challenge, publicKey), POINT_BYTES);
  challenge(&e, IN(challenge, signature), IN(challenge, publicKey), c, 0);
  scalar_store(OUT + SIGNATURE_BYTES + POINT_BYTES, &e);
  return ALL_VALID;
}

/* Gives what decode.h does. */
LOCAL void decode_one_vartime(packed *addend, const uint8_t *encoding, uint32_t features) {
  copy_bytes(addend, encoding, POINT_BYTES);
  BEST(decode)->decode(addend, 0, 1);
}

HANDLER(check) {
  packed key;
  decode_one_vartime(&key, IN(check, publicKey), c->features);
  return !is_small_vartime(&key);
}

/* With r = t e, both of half the length, it is t R + r A - t S B that must be small. */
HANDLER(verify) {
  const uint32_t features = c->features;
  packed points[2], tables[2][1 << POINT_BITS], sum;
  scalar s, e, pieces[BASE_PIECES] = {0};
  edwards_term terms[2 + BASE_PIECES];
  relation half;
  if (!scalar_decode(&s, IN(verify, signature) + POINT_BYTES) ||
      !scalar_decode(&e, IN(verify, challenge)))
    return 0;
  copy_bytes(&points[0], IN(verify, signature), POINT_BYTES),
      copy_bytes(&points[1], IN(verify, publicKey), POINT_BYTES);
  BEST(decode)->decode(points, sizeof *points, 2);
  if (!is_decoded(&points[0]) || is_small_vartime(&points[1])) return 0;

  scalar_split_vartime(&half, &e);
  const bool negative = integer_is_negative(&half.t);
  if (negative) integer_negate(&half.t);
  scalar_mul(&s, &half.t, &s);
  KEEP_LOOP for (int i = 0; i < 2; i++) {
    BEST(multiples)->multiples(tables[i], 1 << POINT_BITS, &points[i]);
    term_begin_vartime(&terms[i], tables[i], POINT_BITS, false, i ? &half.r : &half.t,
                       negative && !i);
    copy_bytes(&pieces[i], (uint8_t *)&s + i * PIECE_BITS / 8, PIECE_BITS / 8);
    term_begin_vartime(&terms[2 + i], base_addends(i), BASE_BITS, true, &pieces[i], !negative);
  }
  BEST(straus)->straus(&sum, terms, 2 + BASE_PIECES);
  return is_small_vartime(&sum);
}

/* NaCl's equation: R is the encoding of S B - e A. S and A must also pass the checks of `verify`.
 * A may have a component of small order, so e cannot be scaled to half its length. */
HANDLER(verifyCofactorless) {
  enum { KEY_BITS = 3 };
  const uint32_t features = c->features;
  const uint8_t *signature = IN(verifyCofactorless, signature);
  uint8_t encoding[1][POINT_BYTES];
  packed point, table[1 << KEY_BITS];
  scalar s, e, halves[BASE_PIECES] = {0};
  edwards_term terms[1 + BASE_PIECES];
  decode_one_vartime(&point, IN(verifyCofactorless, publicKey), features);
  if (!scalar_decode(&s, signature + POINT_BYTES) ||
      !scalar_decode(&e, IN(verifyCofactorless, challenge)) || is_small_vartime(&point))
    return 0;
  BEST(multiples)->multiples(table, 1 << KEY_BITS, &point);
  term_begin_vartime(&terms[BASE_PIECES], table, KEY_BITS, false, &e, true);
  KEEP_LOOP for (int i = 0; i < BASE_PIECES; i++) {
    copy_bytes(&halves[i], (uint8_t *)&s + i * PIECE_BITS / 8, PIECE_BITS / 8);
    term_begin_vartime(&terms[i], base_addends(i), BASE_BITS, true, &halves[i], false);
  }
  BEST(straus)->straus(&point, terms, 1 + BASE_PIECES);
  encode_points(encoding, &point, 1);
  return bytes_equal(encoding[0], signature, POINT_BYTES) ? ALL_VALID : 0;
}

/* The combs need a point of odd order, so they are those of 8 A. */
HANDLER(prepare) {
  packed key;
  edwards p;
  decode_one_vartime(&key, IN(prepare, publicKey), c->features);
  if ((uintptr_t)OUT % _Alignof(comb_table) || is_small_vartime(&key)) return 0;
  edwards_from_addend(&p, &key);
  KEEP_LOOP for (int i = 0; i < 3; i++) edwards_double(&p);
  comb_build((comb_table *)OUT, &p);
  return ALL_VALID;
}

/* An honest signer's R is just S B - e A, which an inversion shows. Only another needs a root. */
HANDLER(verifyPrepared) {
  const uint32_t features = c->features;
  uint8_t encoding[1][POINT_BYTES];
  scalar s, e, eighth = {{0}};
  packed sum, commitment;
  edwards p;
  if (DATA(verifyPrepared, table)->length != sizeof(comb_table) ||
      DATA(verifyPrepared, table)->stride)
    return 0;
  const void *table = source_read(DATA(verifyPrepared, table), 0, 0, sizeof(comb_table));
  if ((uintptr_t)table % _Alignof(comb_table)) return 0;
  if (!scalar_decode(&s, IN(verifyPrepared, signature) + POINT_BYTES) ||
      !scalar_decode(&e, IN(verifyPrepared, challenge)))
    return 0;
  ((uint8_t *)&eighth)[SCALAR_BYTES - 1] = 256 / 8; /* times 2^256, as a Montgomery factor */
  scalar_montgomery(&e, &eighth, &e);
  BEST(combs)->combs(&sum, base_comb(), &s, table, &e);
  encode_points(encoding, &sum, 1);
  if (bytes_equal(encoding[0], IN(verifyPrepared, signature), POINT_BYTES)) return ALL_VALID;
  decode_one_vartime(&commitment, IN(verifyPrepared, signature), features);
  if (!is_decoded(&commitment)) return 0;
  edwards_unpack(&p, &sum), edwards_add(&p, &commitment, 1, true), edwards_pack(&sum, &p);
  return is_small_vartime(&sum);
}
