/* Key generation, the same for ECDH and for signing. */
#pragma once
#include "../../group/curve9767/base_table.h"
#include "../../group/curve9767/codec.h"
#include "../../symmetric/sponge.h"

/* An expanded key is the scalar s, the nonce secret t and the public key, 32 bytes each. */
enum { KEY_NONCE_SECRET = 32, KEY_PUBLIC = 64, KEY_PART = 32 };

/* Returns whether each key's scalar is from 1 to n - 1, which a wiped key's is not. */
OUTLINE word key_scalars(scalar s[WAYS], strings keys) {
  word valid = {0};
  FOR_WAYS(w) {
    scalar_decode(&s[w], keys.way[w]);
    WAY(valid, w) = ~scalar_is_zero(&s[w]);
  }
  return valid;
}

/* Ends a SHAKE256 input, and reduces its first 64 bytes. */
OUTLINE void shake_to_scalars(scalar k[WAYS], sponge *hash) {
  uint8_t drawn[WAYS][2 * SCALAR_BYTES];
  shake_finish(hash, EACH(drawn), sizeof drawn[0]);
  FOR_WAYS(w) scalar_reduce_64(&k[w], drawn[w]);
}

/* Replaces a 0 by 1, and encodes k G. */
OUTLINE void commit_to_scalars(strings encoded, scalar k[WAYS], const strings *random) {
  point product;
  FOR_WAYS(w) scalar_avoid_zero(&k[w]);
  multiply_base(&product, k, random);
  point_encode(encoded, &product);
}

/* Draws s, before 0 is ruled out, and stores t. */
OUTLINE void expand_seeds(scalar s[WAYS], strings keys, const source *seeds, size_t count) {
  sponge hash;
  sponge_start(&hash, "curve9767-keygen:");
  sponge_absorb_source(&hash, seeds, count);
  shake_to_scalars(s, &hash);
  sponge_squeeze(&hash, strings_skip(keys, KEY_NONCE_SECRET), KEY_PART);
}

LOCAL void generate_keys(strings keys, const source *seeds, size_t count, const strings *random) {
  scalar s[WAYS];
  expand_seeds(s, keys, seeds, count);
  commit_to_scalars(strings_skip(keys, KEY_PUBLIC), s, random);
  FOR_WAYS(w) scalar_store(keys.way[w], &s[w]);
}
