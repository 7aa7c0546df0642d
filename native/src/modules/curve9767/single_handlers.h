/* The handlers of the operations that have no form in lanes. Part of handlers.h. */
#pragma once
#include "../../symmetric/shake_handler.h"

HANDLER(expandSeed) {
  scalar s;
  expand_seeds(&s, OUTPUT, DATA(expandSeed, seed), 1);
  scalar_avoid_zero(&s);
  scalar_store(OUT, &s);
  return ALL_VALID;
}

/* `sha3` of the second data and then `sign`, which spares a binding one call. */
HANDLER(signMessage) {
  uint8_t digest[64] = {0};
  call step = *c;
  step.data[0] = c->ARG(signMessage, message), step.output = (column){digest, 0},
  step.output_length = 32;
  handle_sha3(&step);
  step = *c, step.inputs[1] = (column){digest, 0};
  return handle_sign(&step);
}

HANDLER(verifyPrepared) {
  const comb_table *table = table_in(DATA(verifyPrepared, table));
  digests message = {INPUT(verifyPrepared, digest), c->ARG(verifyPrepared, flags)};
  if (!DATA(verifyPrepared, table)->length || !table || !digest_length(message.hash)) return 0;
  return verify_prepared_vartime(INPUT(verifyPrepared, signature), INPUT(verifyPrepared, publicKey),
                                 table, &message);
}

_Static_assert(sizeof(sponge) == SPONGE_BYTES, "the size in manifest.ts");

/* `derive` up to its context, for one that is absorbed in pieces. The option is the key's length.
 */
HANDLER(startDeriving) {
  uint8_t premaster[FE_BYTES];
  scalar s;
  sponge hash;
  strings own = strings_skip(INPUT(startDeriving, secretKey), KEY_PUBLIC);
  word valid = key_scalars(&s, INPUT(startDeriving, secretKey)) & public_key_is_filled(own);
  valid &= premaster_secret(SAME(premaster), &s, INPUT(startDeriving, peer), NULL);
  derivation_start(&hash, c->ARG(startDeriving, length), SAME(premaster), own,
                   INPUT(startDeriving, peer));
  copy_bytes(OUT, &hash, sizeof hash);
  return valid;
}

HANDLER(absorb) {
  sponge hash;
  copy_bytes(&hash, IN(absorb, state), sizeof hash);
  sponge_absorb_source(&hash, DATA(absorb, message), 1);
  copy_bytes(OUT, &hash, sizeof hash);
  return ALL_VALID;
}

/* The option is the padding. */
HANDLER(squeeze) {
  sponge hash;
  copy_bytes(&hash, IN(squeeze, state), sizeof hash);
  squeeze_output(&hash, (uint8_t)c->ARG(squeeze, padding), c);
  return ALL_VALID;
}

/* Absorbs the message, then the frame of RFC 9380's expand_message_xof if the option gives the
 * length of a tag. */
LOCAL void absorb_tagged(sponge *hash, const call *c, uint8_t expanded_length) {
  uint8_t before[2] = {0, expanded_length}, tag_length = (uint8_t)c->ARG(hashToCurve, tagLength);
  sponge_reset(hash);
  sponge_absorb_source(hash, DATA(hashToCurve, message), 1);
  if (!tag_length) return;
  sponge_absorb(hash, SAME(before), sizeof before);
  sponge_absorb(hash, INPUT(hashToCurve, tag), tag_length);
  sponge_absorb(hash, SAME(&tag_length), 1);
}

LOCAL void hash_call_to_curve(affine *r, const call *c) {
  sponge hash;
  absorb_tagged(&hash, c, 2 * FE_MAP_BYTES);
  hash_to_curve(r, &hash);
}

HANDLER(hashToCurve) {
  affine p;
  hash_call_to_curve(&p, c);
  affine_store(OUTPUT, &p);
  return ALL_VALID;
}

HANDLER(hashToScalar) {
  sponge hash;
  scalar k;
  absorb_tagged(&hash, c, 2 * SCALAR_BYTES);
  shake_to_scalars(&k, &hash);
  scalar_store(OUT, &k);
  return ALL_VALID;
}

HANDLER(checkPublicKey) {
  return encoding_is_valid(INPUT(checkPublicKey, publicKey)) &
         public_key_is_filled(INPUT(checkPublicKey, publicKey));
}

HANDLER(decodePoint) {
  affine p;
  word valid = affine_decode(&p, INPUT(decodePoint, encoding));
  if (c->ARG(decodePoint, flags) == ALLOW_ZERO)
    valid |= affine_decode_neutral(&p, IN(decodePoint, encoding));
  affine_store(OUTPUT, &p);
  return valid;
}

HANDLER(encodePoint) {
  affine p;
  word valid = affine_load(&p, INPUT(encodePoint, point));
  affine_encode(OUTPUT, &p);
  return valid;
}

HANDLER(addPoints) {
  affine p, q;
  word valid = affine_load(&p, INPUT(addPoints, left)) & affine_load(&q, INPUT(addPoints, right));
  fe_negate_if(&q.y, &q.y, c->ARG(addPoints, flags) == SUBTRACT ? ALL_VALID : 0);
  affine_add(&p, &q);
  affine_store(OUTPUT, &p);
  return valid;
}

_Static_assert(sizeof(comb_table) == TABLE_BYTES || SMALL_CORE, "the size in manifest.ts");

HANDLER(precompute) {
  affine p;
  if ((uintptr_t)OUT % _Alignof(comb_table)) return 0;
  word valid = affine_load(&p, INPUT(precompute, point));
  comb_build((comb_table *)OUT, &p);
  return valid & ~fe_is_zero(&p.y);
}

#include "prepared_handler.h"

HANDLER(equal) { return bytes_equal(IN(equal, left), IN(equal, right), STORED_POINT_BYTES); }

INLINE word combine_scalars(const call *c,
                            void (*combine)(scalar *, const scalar *, const scalar *)) {
  scalar a, b;
  word valid = scalar_decode(&a, IN(addScalars, left)) & scalar_decode(&b, IN(addScalars, right));
  combine(&a, &a, &b);
  scalar_store(OUT, &a);
  return valid;
}

HANDLER(addScalars) {
  return combine_scalars(c, c->ARG(addScalars, flags) == SUBTRACT ? scalar_sub : scalar_add);
}
HANDLER(multiplyScalars) { return combine_scalars(c, scalar_mul); }

HANDLER(invertScalar) {
  scalar a;
  word valid = scalar_decode(&a, IN(invertScalar, scalar));
  scalar_invert(&a, &a);
  scalar_store(OUT, &a);
  return valid & ~scalar_is_zero(&a);
}

/* Horner's rule, from the top 32 bytes down. */
HANDLER(reduceScalar) {
  size_t at = DATA(reduceScalar, bytes)->length
                  ? (DATA(reduceScalar, bytes)->length - 1) / SCALAR_BYTES * SCALAR_BYTES
                  : 0;
  uint8_t top[SCALAR_BYTES] = {0};
  scalar sum = {{0}};
  if (DATA(reduceScalar, bytes)->length) {
    copy_bytes(
        top, source_read(DATA(reduceScalar, bytes), 0, at, DATA(reduceScalar, bytes)->length - at),
        DATA(reduceScalar, bytes)->length - at);
  }
  if (at) {
    scalar_load(&sum, top);
  } else {
    scalar_fold(&sum, &sum, top);
  }
  for (; at; at -= SCALAR_BYTES) {
    scalar_fold(&sum, &sum,
                source_read(DATA(reduceScalar, bytes), 0, at - SCALAR_BYTES, SCALAR_BYTES));
  }
  scalar_store(OUT, &sum);
  return ALL_VALID;
}
