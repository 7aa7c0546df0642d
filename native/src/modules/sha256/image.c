/* Update images in curve9767.h. docs/formats.md defines the bytes. All inputs are public, so this
 * code branches on them and wipes nothing. */
#include "../../runtime/public.h"
#include "generated/sha256.h"

#if SMALL_CORE
#include "../../symmetric/sha256.h"

/* The public hasher would link its handlers and the stack wipe into a bootloader. */
typedef sha256 image_hasher;

INLINE void start_image_hash(image_hasher *hasher) { sha256_start(hasher, 0); }

OUTLINE void update_image_hash(image_hasher *hasher, const void *bytes, size_t length) {
  sha256_update(hasher, &(const strings){{(uint8_t *)bytes}}, length);
}

/* Returns the digest, which is stored in `hasher`. */
INLINE const uint8_t *finish_image_hash(image_hasher *hasher) {
  sha256_pad(hasher), sha256_spell(hasher);
  return hasher->block[0];
}
#else
typedef curve9767_sha256_hasher image_hasher;

#define start_image_hash curve9767_sha256_init
#define update_image_hash curve9767_sha256_update

INLINE const uint8_t *finish_image_hash(image_hasher *hasher) {
  curve9767_sha256_final(hasher, hasher->opaque);
  return hasher->opaque;
}
#endif

/* The fixed part of the header. Targets are little-endian, as the fields are. */
typedef struct {
  uint8_t magic_and_format[12];
  uint32_t header_length, payload_length, version;
  uint8_t key_id[8];
  uint8_t product[CURVE9767_IMAGE_MAX_PRODUCT_BYTES];
  uint8_t signature[CURVE9767_SIGNATURE_BYTES];
} image_header;

_Static_assert(sizeof(image_header) == CURVE9767_IMAGE_MIN_HEADER_BYTES, "no padding");

OUTLINE bool are_equal_vartime(const uint8_t *a, const uint8_t *b, size_t length) {
  while (length--) {
    if (a[length] != b[length]) return false;
  }
  return true;
}

INLINE bool is_valid_policy(const curve9767_image_policy *policy) {
  return policy && policy->public_keys && policy->product &&
         policy->key_count - 1 < CURVE9767_IMAGE_MAX_KEYS;
}

/* Returns true if the format is known, and the image fits in `slot_length` bytes. */
INLINE bool is_valid_header(const image_header *header, size_t slot_length) {
  static const uint8_t MAGIC_AND_FORMAT[12] = {'c', '9', '7', '6', '7', 'i', 'm', 'g', 1, 0, 0, 0};
  const uint32_t image_length = header->header_length + header->payload_length;
  return are_equal_vartime(header->magic_and_format, MAGIC_AND_FORMAT, sizeof MAGIC_AND_FORMAT) &&
         header->header_length >= sizeof *header &&
         image_length > header->header_length /* a payload, and no wrap of the sum */ &&
         image_length <= slot_length;
}

INLINE void hash_header(image_hasher *hasher, const image_header *header) {
  start_image_hash(hasher);
  update_image_hash(hasher, header, offsetof(image_header, signature));
}

/* Returns true if the header's field is `product`, padded with zeros. */
INLINE bool has_product(const image_header *header, const char *product) {
  for (size_t i = 0; i < sizeof header->product; i++) {
    if (header->product[i] != (uint8_t)*product) return false;
    if (*product) product++;
  }
  return !*product;
}

/* Checks the signature, the product and the version, in that order, and sets `*key_index`.
 * `hasher` has absorbed every byte of the image except the signature. */
INLINE curve9767_status check_image(size_t *key_index, const image_header *header,
                                    image_hasher *hasher, const curve9767_image_policy *policy) {
  const uint8_t *digest = finish_image_hash(hasher);
  for (*key_index = 0; *key_index < policy->key_count; ++*key_index) {
    const uint8_t *public_key = policy->public_keys[*key_index];
    if (!are_equal_vartime(header->key_id, public_key, sizeof header->key_id)) continue;
    const curve9767_status status =
        curve9767_verify_digest(header->signature, public_key, CURVE9767_SHA256, digest, 32);
    if (status == CURVE9767_INVALID_SIGNATURE) continue;
    if (status) return status;
    if (!has_product(header, policy->product)) return CURVE9767_WRONG_PRODUCT;
    return header->version < policy->min_version ? CURVE9767_ROLLBACK : CURVE9767_OK;
  }
  return CURVE9767_INVALID_SIGNATURE;
}

/* Copies the header to `*header`, and verifies that copy with the rest of the image. */
INLINE curve9767_status verify_slot(size_t *key_index, image_header *header, const uint8_t *slot,
                                    size_t slot_length, const curve9767_image_policy *policy) {
  const curve9767_status status =
      CHECK_CALL(slot && slot_length <= MAX_BUFFER_BYTES && is_valid_policy(policy));
  if (status) return status;

  if (slot_length < sizeof *header) return CURVE9767_INVALID_IMAGE;
  copy_bytes(header, slot, sizeof *header);
  /* The compiler must not replace a read of the copy with a second read of the slot. */
  __asm__("" : "+m"(*header));
  if (!is_valid_header(header, slot_length)) return CURVE9767_INVALID_IMAGE;

  image_hasher hasher;
  hash_header(&hasher, header);
  update_image_hash(&hasher, slot + sizeof *header,
                    header->header_length - sizeof *header + header->payload_length);
  return check_image(key_index, header, &hasher, policy);
}

curve9767_status curve9767_verify_image(curve9767_image *image, const void *slot,
                                        size_t slot_length, const curve9767_image_policy *policy) {
  if (!image) return CURVE9767_INVALID_ARGUMENT;
  image_header header;
  size_t key_index = 0;
  const curve9767_status status = verify_slot(&key_index, &header, slot, slot_length, policy);
  zero_bytes(image, sizeof *image);
  if (status) return status;
  image->payload = (const uint8_t *)slot + header.header_length;
  image->payload_length = header.payload_length;
  image->version = header.version, image->key_index = key_index;
  return CURVE9767_OK;
}

/* ---- Streaming ---- */

typedef struct {
  image_hasher hasher; /* valid once the header is complete */
  image_header header;
  size_t received_length, slot_length; /* received_length <= slot_length */
} ALIASED verifier_state;

_Static_assert(sizeof(verifier_state) <= sizeof(curve9767_image_verifier), "the header's size");

curve9767_status curve9767_image_verifier_init(curve9767_image_verifier *verifier,
                                               size_t slot_length) {
  if (!verifier) return CURVE9767_INVALID_ARGUMENT;
  zero_bytes(verifier, sizeof *verifier);
  const curve9767_status status = CHECK_CALL(slot_length <= MAX_BUFFER_BYTES);
  if (!status) ((verifier_state *)verifier)->slot_length = slot_length;
  return status;
}

INLINE curve9767_status absorb_chunk(verifier_state *state, const uint8_t *chunk, size_t length) {
  image_header *header = &state->header;
  if (length > state->slot_length - state->received_length) return CURVE9767_INVALID_IMAGE;
  for (; length && state->received_length < sizeof *header; length--) {
    ((uint8_t *)header)[state->received_length++] = *chunk++;
    if (state->received_length < sizeof *header) continue;
    if (!is_valid_header(header, state->slot_length)) return CURVE9767_INVALID_IMAGE;
    hash_header(&state->hasher, header);
  }
  const size_t image_length = (size_t)header->header_length + header->payload_length;
  if (length && state->received_length < image_length) {
    update_image_hash(&state->hasher, chunk, MIN(length, image_length - state->received_length));
  }
  state->received_length += length;
  return CURVE9767_OK;
}

curve9767_status curve9767_image_verifier_update(curve9767_image_verifier *verifier,
                                                 const void *chunk, size_t length) {
  if (!verifier || !is_buffer(chunk, length) ||
      have_overlap(verifier, sizeof *verifier, chunk, length)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  const curve9767_status status = absorb_chunk((verifier_state *)verifier, chunk, length);
  /* A cleared verifier has a slot of 0 bytes, so it rejects all further input. */
  if (status) zero_bytes(verifier, sizeof *verifier);
  return status;
}

INLINE curve9767_status verify_stream(size_t *key_index, const verifier_state *state,
                                      const curve9767_image_policy *policy) {
  if (!is_valid_policy(policy)) return CURVE9767_INVALID_ARGUMENT;
  if (!is_valid_header(&state->header, state->received_length)) return CURVE9767_INVALID_IMAGE;
  image_hasher hasher = state->hasher;
  return check_image(key_index, &state->header, &hasher, policy);
}

curve9767_status curve9767_image_verifier_final(curve9767_image_info *info,
                                                const curve9767_image_verifier *verifier,
                                                const curve9767_image_policy *policy) {
  if (!info || !verifier) return reject_call(info, sizeof *info, CURVE9767_INVALID_ARGUMENT);
  const verifier_state *state = (const verifier_state *)verifier;
  size_t key_index = 0;
  const curve9767_status status = verify_stream(&key_index, state, policy);
  /* `info` may overlap the header, so every field is read before the first is written. */
  const uint32_t payload_offset = state->header.header_length,
                 payload_length = state->header.payload_length, version = state->header.version;
  zero_bytes(info, sizeof *info);
  if (status) return status;
  info->payload_offset = payload_offset, info->payload_length = payload_length;
  info->version = version, info->key_index = key_index;
  return CURVE9767_OK;
}
