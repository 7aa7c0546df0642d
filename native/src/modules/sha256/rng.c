/* The deterministic generator of curve9767.h. docs/formats.md defines its output. */
#include "../curve9767/public/protocols.h"
#include "generated/sha256.h"

typedef struct {
  uint8_t key[32];
  uint8_t address[8]; /* of this struct, to detect a copy */
} ALIASED rng_state;

_Static_assert(sizeof(rng_state) == sizeof(curve9767_rng), "the header's size");

typedef enum { RNG_INIT = 1, RNG_OUTPUT, RNG_RATCHET } rng_step;

/* HKDF's `info`. */
typedef struct {
  char prefix[14];
  uint8_t step, boot_count[4];
} rng_info;

/* HKDF with `key` as the salt and `entropy` as the input key. HMAC is a PRF in either argument, so
 * the output is unpredictable if either is. */
OUTLINE curve9767_status derive_rng_bytes(void *output, size_t length, const uint8_t key[32],
                                          const source *entropy, rng_step step,
                                          uint32_t boot_count) {
  rng_info info;
  copy_bytes(info.prefix, "curve9767-rng:", sizeof info.prefix);
  info.step = (uint8_t)step;
  copy_bytes(info.boot_count, &boot_count, sizeof info.boot_count);
  return curve9767_hkdf(output, length, entropy->bytes, entropy->length, key, 32, &info,
                        sizeof info);
}

/* Requires valid `entropy`, as a failed curve9767_hkdf clears the key. */
LOCAL curve9767_status ratchet_rng(rng_state *state, const source *entropy) {
  return derive_rng_bytes(state->key, sizeof state->key, state->key, entropy, RNG_RATCHET, 0);
}

curve9767_status curve9767_rng_init(curve9767_rng *rng, const uint8_t secret[32],
                                    uint32_t boot_count, const void *entropy,
                                    size_t entropy_length) {
  rng_state *state = (rng_state *)rng;
  curve9767_status status = CHECK_CALL(rng && boot_count != UINT32_MAX);
  if (!status) status = check_random(secret);
  if (!status) {
    status = derive_rng_bytes(state->key, sizeof state->key, secret,
                              &SOURCE(entropy, entropy_length), RNG_INIT, boot_count);
  }
  if (status) return reject_call(rng, sizeof *rng, status);
  note_address(state->address, state);
  return CURVE9767_OK;
}

curve9767_status curve9767_rng_add_entropy(curve9767_rng *rng, const void *entropy, size_t length) {
  rng_state *state = (rng_state *)rng;
  if (!rng || !is_buffer(entropy, length)) return CURVE9767_INVALID_ARGUMENT;
  if (!lies_at(state->address, state)) return CURVE9767_INVALID_STATE;
  return ratchet_rng(state, &SOURCE(entropy, length));
}

curve9767_status curve9767_rng_generate(curve9767_rng *rng, void *output, size_t length) {
  rng_state *state = (rng_state *)rng;
  if (length > CURVE9767_MAX_HKDF_BYTES) return CURVE9767_INVALID_ARGUMENT;
  if (!rng) return reject_call(output, length, CURVE9767_INVALID_ARGUMENT);
  if (have_overlap(rng, sizeof *rng, output, length)) return CURVE9767_INVALID_ARGUMENT;
  if (!lies_at(state->address, state)) return reject_call(output, length, CURVE9767_INVALID_STATE);
  const source no_entropy = SOURCE(NULL, 0);
  const curve9767_status status =
      derive_rng_bytes(output, length, state->key, &no_entropy, RNG_OUTPUT, 0);
  return status ? status : ratchet_rng(state, &no_entropy);
}
