/* The handlers of the operations that have no form in lanes. Part of handlers.h. */
#pragma once
#include "../../symmetric/aead.h"

HANDLER(schedule) {
  hmac_key salt;
  sha256 hash;
  suite s;
  whole_suite(&s, c->ARG(schedule, kemId));
  hmac_key_set(&salt, NULL, c->features);
  OUT[0] = DATA(schedule, pskId)->length ? MODE_PSK : MODE_BASE;
  for (size_t i = 0; i < 2; i++) {
    const strings part = SAME(OUT + 1 + SHA256_BYTES * i);
    extract_start(&hash, &salt, &s, i ? LABEL("info_hash") : LABEL("psk_id_hash"));
    sha256_update_source(&hash, i ? DATA(schedule, info) : DATA(schedule, pskId), 1);
    hmac_finish(&hash, &salt, &part, SHA256_BYTES);
  }
  return ALL_VALID;
}

/* VerifyPSKInputs of section 5.1, with section 9.5's minimum length. A blank PSK on both sides
 * would authenticate anybody. */
HANDLER(checkPsk) {
  if (!(c->ARG(checkPsk, flags) & HAS_PSK)) {
    OUT[0] = c->ARG(checkPsk, flags) & HAS_PSK_ID ? PSK_MISSING : PSK_VALID;
  } else if (DATA(checkPsk, psk)->length < MIN_PSK_BYTES) {
    OUT[0] = PSK_TOO_SHORT;
  } else if (!DATA(checkPsk, pskId)->length) {
    OUT[0] = PSK_ID_MISSING;
  } else {
    OUT[0] = PSK_BLANK &
             bytes_are_blank(source_read(DATA(checkPsk, psk), 0, 0, MIN_PSK_BYTES), MIN_PSK_BYTES);
  }
  return ALL_VALID;
}

/* Seal or Open of section 5.2, whose parameters have the same positions. The count advances only if
 * the message is valid, and its last value is not used. */
INLINE uint32_t run_message(const call *c, size_t plain, size_t sealed, bool is_opening) {
  uint8_t nonce[CHACHA_NONCE_BYTES], *cipher = IN(seal, cipher), all_set = 0xff;
  copy_bytes(nonce, cipher + NONCE_OFFSET, CHACHA_NONCE_BYTES);
  UNROLL_IF_NATIVE for (size_t i = 0; i < CIPHER_BYTES - COUNT_OFFSET; i++) {
    nonce[CHACHA_NONCE_BYTES - 1 - i] ^= cipher[COUNT_OFFSET + i];
    all_set &= cipher[COUNT_OFFSET + i];
  }
  if (all_set == 0xff || sealed < TAG_BYTES || sealed - TAG_BYTES != plain || !aead_holds(plain)) {
    return output_keep_if(c, 0);
  }
  const aead_message m = {cipher, nonce, DATA(seal, aad), DATA(seal, plaintext), .length = plain};
  uint32_t valid = ALL_VALID;
  if (is_opening) {
    valid = output_keep_if(c, aead_open(c, &m));
  } else {
    aead_seal(c, &m);
  }
  add_to_count(cipher + COUNT_OFFSET, valid & 1);
  return valid;
}

HANDLER(seal) { return run_message(c, DATA(seal, plaintext)->length, c->output_length, false); }
HANDLER(open) { return run_message(c, c->output_length, DATA(open, ciphertext)->length, true); }

/* Section 5.3. */
HANDLER(exportSecret) {
  if (c->output_length > MAX_EXPORT_BYTES) return 0;
  const strings secret = INPUT(exportSecret, exporterSecret);
  hmac_key key;
  sha256 hash;
  suite s;
  whole_suite(&s, c->ARG(exportSecret, kemId));
  hmac_key_set(&key, &secret, c->features);
  for (size_t at = 0; at < c->output_length; at += SHA256_BYTES) {
    const strings block = SAME(OUT + at);
    const uint8_t *before = at ? OUT + at - SHA256_BYTES : NULL;
    expand_start(&hash, &key, &s, LABEL("sec"), c->output_length, before);
    sha256_update_source(&hash, DATA(exportSecret, context), 1);
    expand_finish(&hash, &key, (uint8_t)(at / SHA256_BYTES + 1), &block,
                  MIN(c->output_length - at, SHA256_BYTES));
  }
  return ALL_VALID;
}

/* The secret key of DeriveKeyPair, as section 7.1.3 has it for X25519. */
HANDLER(deriveSecretKey) {
  const strings secret = OUTPUT;
  hmac_key key;
  sha256 hash;
  suite s;
  kem_suite(&s, c->ARG(deriveSecretKey, kemId));
  hmac_key_set(&key, NULL, c->features);
  extract_start(&hash, &key, &s, LABEL("dkp_prk"));
  sha256_update_source(&hash, DATA(deriveSecretKey, ikm), 1);
  extract_key(&key, &hash, &key);
  expand_start(&hash, &key, &s, LABEL("sk"), SHA256_BYTES, NULL);
  expand_finish(&hash, &key, 1, &secret, SHA256_BYTES);
  return ALL_VALID;
}

/* docs/formats.md defines it. The output may be the first input. */
HANDLER(hedge) {
  const strings seed = OUTPUT;
  const uint64_t length = DATA(hedge, first)->length;
  sha256 hash;
  sha256_start(&hash, c->features);
  sha256_update_all(&hash, "curve9767-seal:", 15);
  sha256_update_all(&hash, IN(hedge, seed), 32), sha256_update_all(&hash, IN(hedge, peer), 32);
  sha256_update_all(&hash, &length, sizeof length);
  sha256_update_source(&hash, DATA(hedge, first), 1),
      sha256_update_source(&hash, DATA(hedge, second), 1);
  sha256_finish(&hash, &seed, SHA256_BYTES);
  return ALL_VALID;
}
