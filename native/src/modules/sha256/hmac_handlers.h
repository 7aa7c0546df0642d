/* The handlers of HMAC (RFC 2104) and HKDF-Expand (RFC 5869). Part of handlers.h. */
#pragma once
#include "../../runtime/handler.h"
#include "generated/sha256.h"

#define HMAC_KEY_BYTES SHA256_BLOCK
#include "../../symmetric/hmac.h"

/* Sets `key` from `bytes` of any length, which are hashed if they exceed one block. */
OUTLINE void load_hmac_key(hmac_key *key, const source *bytes, uint32_t features) {
  sha256 hash;
  const strings block = SAME(hash.block[0]);
  size_t length = bytes->length;
  if (length > SHA256_BLOCK) {
    sha256_start(&hash, features);
    sha256_update_source(&hash, bytes, 1);
    sha256_pad(&hash);
    sha256_spell(&hash);
    length = SHA256_BYTES;
  } else if (length) {
    copy_bytes(hash.block[0], source_read(bytes, 0, 0, length), length);
  }
  zero_bytes(hash.block[0] + length, SHA256_BLOCK - length);
  hmac_key_set(key, &block, features);
}

HANDLER(hmac) {
  const strings mac = OUTPUT;
  hmac_key key;
  sha256 hash;
  load_hmac_key(&key, DATA(hmac, key), c->features);
  hmac_start(&hash, &key);
  sha256_update_source(&hash, DATA(hmac, message), 1);
  hmac_finish(&hash, &key, &mac, SHA256_BYTES);
  return ALL_VALID;
}

HANDLER(expand) {
  if (c->output_length > MAX_HKDF_BYTES) return 0;
  const source key_bytes = source_of(IN(expand, pseudorandomKey), SHA256_BYTES, 0);
  hmac_key key;
  sha256 hash;
  load_hmac_key(&key, &key_bytes, c->features);
  for (size_t offset = 0; offset < c->output_length; offset += SHA256_BYTES) {
    const strings block = SAME(OUT + offset);
    const uint8_t counter = (uint8_t)((offset / SHA256_BYTES) + 1);
    hmac_start(&hash, &key);
    if (offset) sha256_update_all(&hash, OUT + offset - SHA256_BYTES, SHA256_BYTES);
    sha256_update_source(&hash, DATA(expand, info), 1);
    sha256_update_all(&hash, &counter, 1);
    hmac_finish(&hash, &key, &block, MIN(c->output_length - offset, SHA256_BYTES));
  }
  return ALL_VALID;
}
