/* The self-test in WebAssembly: a key pair, an encryption to it, and the decryption. */
#pragma once

enum { ITEM_BYTES = PKE_CIPHERTEXT_BYTES + SEED_BYTES };

INLINE void exercise(uint8_t items[1][ITEM_BYTES]) {
  uint8_t *item = items[0];
  uint8_t *message = item + PKE_CIPHERTEXT_BYTES;
  uint8_t key[ENCRYPTION_KEY_BYTES];
  uint8_t secret[VECTOR_BYTES];
  key_table table;
  derived_seeds derived;
  noise_block noise[ENCRYPTION_NOISE_COUNT];
  generate_pke_keys(key, secret, &table, item, item + SEED_BYTES);
  derive_noise(&derived, noise, &table, message, NULL);
  encrypt_pke(item, &table, message, noise);
  decrypt_pke(message, secret, item);
}

#include "../../../../wasm/probe/probe.h"
