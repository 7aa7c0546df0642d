/* The handlers of manifest.ts's operations. Those here run in lanes too. */
#pragma once
#include "../../group/curve9767/hash_to_curve.h"
#include "../../group/curve9767/msm.h"
#include "../../runtime/handler.h"
#include "ecdh.h"
#include "generated/curve9767.h"
#include "schnorr.h"

#define RANDOM (RANDOMISES && c->random ? (const strings[]){SAME(c->random)} : NULL)

HANDLER(keygen) {
  generate_keys(OUTPUT, DATA(keygen, secret), c->count, RANDOM);
  return ALL_VALID;
}

HANDLER(ecdh) {
  uint8_t premaster[WAYS][FE_BYTES];
  scalar s[WAYS];
  word key_valid = key_scalars(s, INPUT(ecdh, secretKey));
  word valid = premaster_secret(EACH(premaster), s, INPUT(ecdh, peer), RANDOM);
  if (c->ARG(ecdh, flags) == IMPLICIT_REJECTION) {
    substitute_invalid(EACH(premaster), valid, INPUT(ecdh, secretKey), INPUT(ecdh, peer));
    valid = ~(word){0};
  }
  hash_premaster(OUTPUT, c->output_length, EACH(premaster));
  return pack_valid_lanes(valid & key_valid);
}

HANDLER(derive) {
  uint8_t premaster[WAYS][FE_BYTES];
  scalar s[WAYS];
  strings own = strings_skip(INPUT(derive, secretKey), KEY_PUBLIC);
  word valid = key_scalars(s, INPUT(derive, secretKey)) & public_key_is_filled(own);
  valid &= premaster_secret(EACH(premaster), s, INPUT(derive, peer), RANDOM);
  derive_from_premaster(OUTPUT, c->output_length, EACH(premaster), own, INPUT(derive, peer),
                        DATA(derive, info), c->count);
  return pack_valid_lanes(valid);
}

/* The table in a call's data, or the base point's if there is none. NULL if it cannot be one. */
LOCAL const comb_table *table_in(const source *data) {
  if (!COMPACT_BUILD && !data->length) return BASE_TABLE;
  if (data->length != sizeof(comb_table) || data->stride) return NULL;
  const void *table = source_read(data, 0, 0, sizeof(comb_table));
  return (uintptr_t)table % _Alignof(comb_table) ? NULL : table;
}

/* The peer's, which cannot be empty. */
LOCAL const comb_table *peer_table(const source *data) {
  return data->length ? table_in(data) : NULL;
}

HANDLER(ecdhPrepared) {
  const comb_table *table = peer_table(DATA(ecdhPrepared, table));
  if (!table) return 0;
  uint8_t premaster[WAYS][FE_BYTES];
  scalar s[WAYS];
  word valid = key_scalars(s, INPUT(ecdhPrepared, secretKey));
  prepared_premaster(EACH(premaster), s, table);
  hash_premaster(OUTPUT, c->output_length, EACH(premaster));
  return pack_valid_lanes(valid);
}

HANDLER(derivePrepared) {
  const comb_table *table = peer_table(DATA(derivePrepared, table));
  if (!table) return 0;
  uint8_t premaster[WAYS][FE_BYTES];
  scalar s[WAYS];
  strings own = strings_skip(INPUT(derivePrepared, secretKey), KEY_PUBLIC);
  word valid = key_scalars(s, INPUT(derivePrepared, secretKey)) & public_key_is_filled(own);
  prepared_premaster(EACH(premaster), s, table);
  derive_from_premaster(OUTPUT, c->output_length, EACH(premaster), own, INPUT(derivePrepared, peer),
                        DATA(derivePrepared, info), c->count);
  return pack_valid_lanes(valid);
}

HANDLER(sign) {
  digests message = {INPUT(sign, digest), c->ARG(sign, flags) & ~(uint32_t)HEDGED};
  if (!digest_length(message.hash)) return 0;
  const source *extra = c->ARG(sign, flags) & HEDGED ? DATA(sign, entropy) : NULL;
  return pack_valid_lanes(sign_digests(OUTPUT, INPUT(sign, secretKey), &message, extra, c->count));
}

HANDLER(verify) {
  digests message = {INPUT(verify, digest), c->ARG(verify, flags)};
  if (!digest_length(message.hash)) return 0;
  return pack_valid_lanes(
      verify_digests_vartime(INPUT(verify, signature), INPUT(verify, publicKey), &message));
}

HANDLER(sha3) {
  sponge hash;
  sponge_reset(&hash);
  sponge_absorb_source(&hash, DATA(sha3, message), c->count);
  sponge_pad(&hash, PAD_SHA3);
  sponge_squeeze(&hash, OUTPUT, c->output_length);
  return ALL_VALID;
}

LOCAL void point_store(strings bytes, const point *p) {
  affine q;
  point_to_affine(&q, p);
  affine_store(bytes, &q);
}

LOCAL word scalars_decode(scalar k[WAYS], strings bytes) {
  word valid = {0};
  FOR_WAYS(w) WAY(valid, w) = scalar_decode(&k[w], bytes.way[w]);
  return valid;
}

HANDLER(multiply) {
  affine p;
  scalar k[WAYS];
  point product;
  word valid = affine_load(&p, INPUT(multiply, point)) & scalars_decode(k, INPUT(multiply, scalar));
  point_multiply(&product, &p, k, RANDOM);
  point_store(OUTPUT, &product);
  return pack_valid_lanes(valid);
}

HANDLER(multiplyFixed) {
  const comb_table *table = table_in(DATA(multiplyFixed, table));
  if (!COMPACT_BUILD && !table) return 0;
  scalar k[WAYS];
  point product;
  word valid = scalars_decode(k, INPUT(multiplyFixed, scalar));
  if (COMPACT_BUILD) { /* curve9767.h passes no table */
    multiply_base(&product, k, RANDOM);
  } else {
    comb_multiply(&product, table, k, RANDOM);
  }
  point_store(OUTPUT, &product);
  return pack_valid_lanes(valid);
}

#if !BARE_METAL
/* These two serve the protocols over the group, where neither a scalar nor a point may be zero. */
HANDLER(multiplyEncoded) {
  affine p;
  scalar k[WAYS];
  point product;
  word valid = affine_decode(&p, INPUT(multiplyEncoded, encoding)) &
               key_scalars(k, INPUT(multiplyEncoded, scalar));
  point_multiply(&product, &p, k, NULL);
  point_encode(OUTPUT, &product);
  return pack_valid_lanes(valid);
}

HANDLER(commit) {
  scalar k[WAYS];
  word valid = key_scalars(k, INPUT(commit, secret));
  commit_to_scalars(OUTPUT, k, NULL);
  return pack_valid_lanes(valid);
}
#endif

HANDLER(msm) {
  affine sum;
  uint8_t stored[WAYS][STORED_POINT_BYTES];
  uint32_t valid = msm(&sum, c->ARG(msm, point).first, c->ARG(msm, point).stride, c->count);
  affine_store(EACH(stored), &sum);
  copy_bytes(c->output.first, stored[0], STORED_POINT_BYTES);
  return valid;
}

#if WAYS == 1
#include "single_handlers.h"
#endif
#if !BARE_METAL
#include "summing_handlers.h"
#endif
