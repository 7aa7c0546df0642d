/* The handlers of manifest.ts's operations. */
#pragma once
#include "../../runtime/handler.h"
#include "../../symmetric/sha256.h"
#include "generated/sha256.h"
#include "hmac_handlers.h"

_Static_assert(offsetof(sha256, features) == HASHER_BYTES, "the size in manifest.ts");

LOCAL void resume(sha256 *hash, const call *c) {
  copy_bytes(hash, IN(absorb, state), HASHER_BYTES);
  hash->features = c->features;
  if (!hash->length) sha256_start(hash, c->features);
}

LOCAL uint32_t give_digest(sha256 *hash, const call *c) {
  const strings digest = OUTPUT;
  sha256_finish(hash, &digest, SHA256_BYTES);
  return ALL_VALID;
}

HANDLER(digest) {
  sha256 hash;
  sha256_start(&hash, c->features);
  sha256_update_source(&hash, DATA(digest, message), 1);
  return give_digest(&hash, c);
}

HANDLER(absorb) {
  sha256 hash;
  resume(&hash, c);
  sha256_update_source(&hash, DATA(absorb, message), 1);
  /* What is left there of earlier blocks depends on the kernel. */
  const size_t used = (size_t)hash.length % SHA256_BLOCK;
  zero_bytes(hash.block[0] + used, SHA256_BLOCK - used);
  copy_bytes(OUT, &hash, HASHER_BYTES);
  return ALL_VALID;
}

HANDLER(finish) {
  sha256 hash;
  resume(&hash, c);
  return give_digest(&hash, c);
}
