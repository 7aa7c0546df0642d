/* The part of prime.h for Hamburg's curve. */
#pragma once
#include "../calls.h"

/* The key and digest that follow a signature are the ones that it was made with. */
LOCAL void hamburg_valid(const backend *b, uint8_t *to, const value *v) {
  enum { WHOLE_KEY = 96, PUBLIC_AT = 64, SIGNING = 1 };
  static uint8_t key[WHOLE_KEY], digest[64];
  const bool signed_for = is_kind(&sampled->inputs[0], "signature");
  const bool is_public = is_kind(v, "tau") || is_kind(v, "publicKey");
  if (is_kind(v, "digest") && signed_for) memcpy(to, digest, sizeof digest);
  if (!is_public && !is_kind(v, "key") && !is_kind(v, "signature") && !is_kind(v, "prepared")) {
    return;
  }
  if (!signed_for || is_kind(v, "signature")) {
    random_bytes(digest, sizeof digest);
    compute(b, "keygen", SIGNING, key, sizeof key, digest, NULL);
  }
  if (is_public) memcpy(to, key + PUBLIC_AT, sizeof key - PUBLIC_AT);
  if (is_kind(v, "key")) memcpy(to, key, sizeof key);
  if (is_kind(v, "signature")) compute(b, "sign", 0, to, 64, key, digest);
  if (is_kind(v, "prepared")) compute(b, "prepare", 0, to, (size_t)v->bytes, key + PUBLIC_AT, NULL);
}
