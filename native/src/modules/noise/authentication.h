/* When a peer has proved that it holds its static key. The handlers and the C API share this. */
#pragma once
#include "../../base/secret.h"
#include "generated/noise.h"

/* The flags of a state, beyond those in manifest.ts. */
enum {
  KEYED = 4,
  NEW_PEER = 8,    /* the message being read contains a static key */
  BOUND = 16,      /* only the holder of the peer's static key can create an authentic message */
  PROVED = 32,     /* such a handshake message was received, and the key is trusted */
  EXCHANGED = 128, /* a Diffie-Hellman result is mixed in */
};

enum { CIPHER_COUNT_OFFSET = 32 };

/* Returns a mask that is set once an authentic message was received while the state was BOUND. The
 * receiving count of a finished handshake is nonzero after its first authentic transport message.
 */
LOCAL uint32_t is_peer_proved(const uint8_t state[STATE_BYTES]) {
  const uint8_t flags = state[STATE_FLAGS_OFFSET];
  if (flags & PROVED) return ~0U;
  if (!(flags & BOUND) || state[STATE_REQUEST_OFFSET] != REQUEST_NONE) return 0;
  uint32_t count_bits = 0;
  for (size_t i = CIPHER_COUNT_OFFSET; i < CIPHER_BYTES; i++) {
    count_bits |= state[STATE_RECEIVING_CIPHER_OFFSET + i];
  }
  return ~mask_if_zero(count_bits);
}
