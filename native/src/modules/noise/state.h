/* The state of a handshake, and the functions of section 5.2 of the specification on it. It is all
 * bytes, so that it may lie anywhere. */
#pragma once
#include "../../symmetric/aead.h"
#include "../../symmetric/hmac.h"
#include "authentication.h"

typedef struct {
  uint8_t key[32], count[8];
} cipher;

typedef struct {
  /* Until the split, `sending.key` is the chaining key, and `receiving` is the one cipher. */
  cipher sending, receiving;
  uint8_t hash[SHA256_BYTES], peer[DH_BYTES];
  /* The split clears these three. `own` is this side's ephemeral key, and then its static key,
   * which is encrypted where it lies when its turn comes. */
  uint8_t peer_ephemeral[DH_BYTES], psk[32], own[2 * DH_BYTES + TAG_BYTES];
  /* The rest is public. `overhead` is what the current message has beyond its payload. */
  uint8_t request, flags, requirements, overhead;
  uint8_t pattern, token,
      message;       /* the row of PATTERNS, the place in it, and the messages so far */
  uint8_t psk_place; /* the number in the pattern's modifier */
  uint8_t used;      /* bytes of the current message */
  uint8_t spare[7];
} handshake;

_Static_assert(sizeof(handshake) == STATE_BYTES && sizeof(cipher) == CIPHER_BYTES &&
                   offsetof(handshake, receiving) == STATE_RECEIVING_CIPHER_OFFSET &&
                   offsetof(handshake, hash) == STATE_HASH_OFFSET &&
                   offsetof(handshake, peer) == STATE_PEER_STATIC_OFFSET &&
                   offsetof(handshake, peer_ephemeral) == STATE_PEER_EPHEMERAL_OFFSET &&
                   offsetof(handshake, psk) == STATE_PSK_OFFSET &&
                   offsetof(handshake, request) == STATE_REQUEST_OFFSET &&
                   offsetof(handshake, overhead) == STATE_OVERHEAD_OFFSET,
               "the fields in manifest.ts");

OUTLINE void mix_hash_source(handshake *s, const source *data, uint32_t features) {
  const strings digest = SAME(s->hash);
  sha256 hash;
  sha256_start(&hash, features);
  sha256_update_all(&hash, s->hash, sizeof s->hash);
  sha256_update_source(&hash, data, 1);
  sha256_finish(&hash, &digest, SHA256_BYTES);
}

OUTLINE void mix_hash(handshake *s, const uint8_t *bytes, size_t length, uint32_t features) {
  const source data = source_of(bytes, length, 0);
  mix_hash_source(s, &data, features);
}

/* HKDF under the chaining key, into each of `outputs` before the NULL. The cipher starts anew. */
OUTLINE void derive(handshake *s, const uint8_t *input, size_t length, uint8_t *const *outputs,
                    uint32_t features) {
  const strings chaining = SAME(s->sending.key);
  hmac_key key;
  sha256 hash;
  hmac_key_set(&key, &chaining, features);
  hmac_start(&hash, &key);
  sha256_update_all(&hash, input, length);
  hmac_finish(&hash, &key, &chaining, SHA256_BYTES);
  hmac_key_set(&key, &chaining, features);
  for (uint8_t done = 0; outputs[done];) {
    const strings output = SAME(outputs[done]);
    hmac_start(&hash, &key);
    if (done) sha256_update_all(&hash, outputs[done - 1], SHA256_BYTES);
    done++;
    sha256_update_all(&hash, &done, 1);
    hmac_finish(&hash, &key, &output, SHA256_BYTES);
  }
  s->receiving.count[0] = 0; /* a handshake uses a key for at most three messages */
  s->flags |= KEYED;
}

OUTLINE void mix_key(handshake *s, const uint8_t input[32], uint32_t features) {
  derive(s, input, 32, (uint8_t *const[]){s->sending.key, s->receiving.key, NULL}, features);
}

/* MixKeyAndHash, after which the PSK is gone. */
OUTLINE void mix_psk(handshake *s, uint32_t features) {
  derive(s, s->psk, sizeof s->psk,
         (uint8_t *const[]){s->sending.key, s->psk, s->receiving.key, NULL}, features);
  mix_hash(s, s->psk, sizeof s->psk, features);
  zero_bytes(s->psk, sizeof s->psk);
}

/* The initiator sends under the first key. */
OUTLINE void split(handshake *s, uint32_t features) {
  uint8_t *const keys[] = {s->sending.key, s->receiving.key};
  const bool first = !(s->flags & INITIATOR);
  derive(s, NULL, 0, (uint8_t *const[]){keys[first], keys[!first], NULL}, features);
  zero_bytes(s->peer_ephemeral, STATE_REQUEST_OFFSET - STATE_PEER_EPHEMERAL_OFFSET);
}

/* ENCRYPT or DECRYPT, of the text in `m`, to a call's output. Gives a mask for whether it held. */
OUTLINE uint32_t run_cipher(const call *c, const cipher *with, aead_message *m, bool encrypting) {
  uint8_t nonce[CHACHA_NONCE_BYTES] = {0};
  copy_bytes(nonce + 4, with->count, sizeof with->count);
  m->key = with->key, m->nonce = nonce;
  const uint32_t held = encrypting ? (aead_seal(c, m), ALL_VALID) : aead_open(c, m);
  m->nonce = NULL;
  return held;
}
