/* How a KEM over Curve9767 uses the single-shot calls of public.c. Its `enc` is a prefix, which
 * DHKEM does not have, and then an ephemeral public key. */
#pragma once
#include "../../../include/curve9767.h"
#include "../../base/compiler.h"

typedef struct {
  /* The sender's hedged seed, from which `ephemeral` derives. `combine` replaces it with the KEM's
   * shared secret. */
  uint8_t secret[32];
  uint8_t shared[32]; /* the Diffie-Hellman result */
  /* A recipient has only its public key. */
  curve9767_ecdh_key ephemeral;
} curve_exchange;

typedef struct curve_kem curve_kem;
struct curve_kem {
  uint16_t id, prefix_length;
  /* `recipient` is the 32-byte curve key.  */
  curve9767_status (*combine)(const curve_kem *kem, curve_exchange *exchange,
                              const uint8_t *recipient);
};

/* A raw or a prepared key. A program links the exchange of only the form that it names. */
typedef struct peer peer;
struct peer {
  curve_kem kem;
  const uint8_t *public_key; /* for a prepared key, its member of that name */
  curve9767_status (*exchange)(uint8_t shared[32], const curve9767_ecdh_key *key, const peer *with);
};

LOCAL curve9767_status exchange_raw(uint8_t shared[32], const curve9767_ecdh_key *key,
                                    const peer *with) {
  return curve9767_ecdh(shared, 32, key, with->public_key);
}

LOCAL curve9767_status exchange_prepared(uint8_t shared[32], const curve9767_ecdh_key *key,
                                         const peer *with) {
  const void *prepared = with->public_key - offsetof(curve9767_prepared_key, public_key);
  return curve9767_ecdh_prepared(shared, 32, key, prepared);
}

/* Initializers of a `peer`. `kem` is a macro that expands to the members of a curve_kem. */
#define RAW_PEER(bytes, kem) {{kem}, bytes, exchange_raw}
#define PREPARED_PEER(key, kem) {{kem}, (key) ? (key)->public_key : NULL, exchange_prepared}

/* As curve9767_seal and curve9767_open. A sender then writes the prefix into the start of `sealed`.
 */
curve9767_status c9767_seal_with_kem(uint8_t *sealed, const void *plaintext, size_t length,
                                     const peer *to, const curve9767_seal_options *options,
                                     const uint8_t random[32]);
curve9767_status c9767_open_with_kem(uint8_t *plaintext, const uint8_t *sealed,
                                     size_t sealed_length, const curve9767_ecdh_key *key,
                                     const curve9767_seal_options *options, const curve_kem *kem);
