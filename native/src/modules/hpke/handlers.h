/* The handlers of manifest.ts's operations. Sections are those of RFC 9180. */
#pragma once
#include "../../runtime/handler.h"
#include "generated/hpke.h"
#include "labeled.h"

enum { MODE_BASE, MODE_PSK, BREAK_EVEN = WAYS / 2 + 1 };
/* A cipher is a key, a base nonce and a count. */
enum { NONCE_OFFSET = 32, COUNT_OFFSET = 44 };

/* ExtractAndExpand of section 4.1. */
HANDLER(extractSharedSecret) {
  const strings dh = INPUT(extractSharedSecret, dh), enc = INPUT(extractSharedSecret, enc),
                recipient = INPUT(extractSharedSecret, recipient), shared = OUTPUT;
  hmac_key key;
  sha256 hash;
  suite s;
  kem_suite(&s, c->ARG(extractSharedSecret, kemId));
  hmac_key_set(&key, NULL, c->features);
  extract_start(&hash, &key, &s, LABEL("eae_prk"));
  sha256_update(&hash, &dh, 32);
  extract_key(&key, &hash, &key);
  expand_start(&hash, &key, &s, LABEL("shared_secret"), SHA256_BYTES, NULL);
  sha256_update(&hash, &enc, 32), sha256_update(&hash, &recipient, 32);
  expand_finish(&hash, &key, 1, &shared, SHA256_BYTES);
  return ALL_VALID;
}

OUTLINE void expand_context(const call *c, const hmac_key *secret, suite *s, label l, size_t at,
                            size_t length) {
  const strings part = strings_skip(OUTPUT, at);
  sha256 hash;
  expand_start(&hash, secret, s, l, length, NULL);
  sha256_update_source(&hash, DATA(setup, schedule), c->count);
  expand_finish(&hash, secret, 1, &part, length);
}

/* KeySchedule of section 5.1. An item is valid if it has a PSK just when its schedule had an id. */
HANDLER(setup) {
  const size_t psk_length = DATA(setup, psk)->length;
  if (DATA(setup, schedule)->length != SCHEDULE_BYTES || (psk_length && psk_length < MIN_PSK_BYTES))
    return 0;
  hmac_key key;
  suite s;
  const strings shared = INPUT(setup, sharedSecret);
  hmac_key_set(&key, &shared, c->features);
  whole_suite(&s, c->ARG(setup, kemId));
  {
    sha256 hash;
    extract_start(&hash, &key, &s, LABEL("secret"));
    sha256_update_source(&hash, DATA(setup, psk), c->count);
    extract_key(&key, &hash, &key);
  }

  const strings contexts = OUTPUT;
  word valid = {0};
  KEEP_LOOP FOR_WAYS(w) {
    const uint8_t mode = *source_read(DATA(setup, schedule), MIN(w, c->count - 1), 0, 1);
    WAY(valid, w) = mask_if_zero(mode ^ (psk_length ? MODE_PSK : MODE_BASE));
    zero_bytes(contexts.way[w] + COUNT_OFFSET, CONTEXT_BYTES - COUNT_OFFSET);
  }
  expand_context(c, &key, &s, LABEL("key"), 0, NONCE_OFFSET);
  expand_context(c, &key, &s, LABEL("base_nonce"), NONCE_OFFSET, COUNT_OFFSET - NONCE_OFFSET);
  if (c->ARG(setup, kemId) & EXPORTS)
    expand_context(c, &key, &s, LABEL("exp"), CIPHER_BYTES, SHA256_BYTES);
  return pack_valid_lanes(valid);
}

#if WAYS == 1
#include "single_handlers.h"
#endif
