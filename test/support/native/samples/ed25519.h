/* Valid random calls of Ed25519, and their edge cases. */
#pragma once
#include "../calls.h"

/* A claim's three parts are made together, at its signature. With a table, all claims have its key.
 */
static uint8_t ed25519_key[96], ed25519_claim[128];

LOCAL void ed25519_valid(const backend *b, uint8_t *to, const value *v) {
  uint8_t seed[32] = {1}, *public_key = ed25519_key + 64;
  const bool is_claim = is_kind(&sampled->inputs[0], "signature");
  if (is_kind(v, "key") || is_kind(v, "signature") || (is_kind(v, "publicKey") && !is_claim)) {
    if (!is_named(sampled, "verifyPrepared")) random_bytes(seed, sizeof seed);
    compute(b, "keygen", 0, ed25519_key, sizeof ed25519_key, seed, NULL);
  }
  if (is_kind(v, "signature")) {
    const uint64_t before = random_state; /* so that both calls get the same message */
    compute(b, "sign", 0, to, 64, ed25519_key, NULL);
    random_state = before;
    compute(b, "challenge", 0, ed25519_claim, sizeof ed25519_claim, to, public_key);
  }
  if (is_kind(v, "key")) memcpy(to, ed25519_key, sizeof ed25519_key);
  if (is_kind(v, "publicKey")) memcpy(to, public_key, 32);
  if (is_kind(v, "challenge")) memcpy(to, ed25519_claim + 96, 32);
  if (is_kind(v, "table")) compute(b, "prepare", 0, to, (size_t)v->bytes, public_key, NULL);
}

/* The first 32 bytes are small, or just under 2^255 or 2^256, and so near p with either sign. A
 * third of the inputs stay valid. */
LOCAL void ed25519_edge(const backend *b, uint8_t *input, const value *v, size_t which) {
  (void)b, (void)v;
  if (which % 3 == 2) return;
  memset(input, which % 3 ? 0xff : 0, 32);
  input[0] ^= (uint8_t)(which % 3 ? 12 + which / 3 : which / 6);
  input[31] ^= which % 2 ? 0x80 : 0;
}

static const sampler ed25519_samples = {.make_valid = ed25519_valid, .make_edge = ed25519_edge};
