/* The parser of update images. The slot has exactly its size, so a read past it is an error. */
#include "arguments.h"

enum { HEADER_LENGTH_OFFSET = 12, KEY_ID_OFFSET = 24, PRODUCT_OFFSET = 32, SIGNATURE_OFFSET = 64 };
enum { FIXED_HEADER_BYTES = CURVE9767_IMAGE_MIN_HEADER_BYTES };

static void sign_image(uint8_t *image, size_t length, const curve9767_signing_key *key) {
  curve9767_sha256_hasher hasher;
  uint8_t digest[32];
  curve9767_sha256_init(&hasher);
  curve9767_sha256_update(&hasher, image, SIGNATURE_OFFSET);
  curve9767_sha256_update(&hasher, image + FIXED_HEADER_BYTES, length - FIXED_HEADER_BYTES);
  curve9767_sha256_final(&hasher, digest);
  EXPECT(!curve9767_sign_digest(image + SIGNATURE_OFFSET, key, CURVE9767_SHA256, digest,
                                sizeof digest, NULL, 0));
}

/* Passes the slot to the streaming form, in chunks whose lengths the fuzzer chooses. */
static curve9767_status verify_chunks(curve9767_image_info *info, const uint8_t *slot,
                                      size_t slot_length, const curve9767_image_policy *policy) {
  curve9767_image_verifier verifier;
  EXPECT(!curve9767_image_verifier_init(&verifier, slot_length));
  curve9767_status update_status = CURVE9767_OK;
  for (size_t offset = 0; offset < slot_length;) {
    const size_t max_length = 256 - (size_t)next_byte();
    const size_t length = MIN(slot_length - offset, max_length);
    const curve9767_status status =
        curve9767_image_verifier_update(&verifier, slot + offset, length);
    EXPECT(!update_status || status == update_status);
    update_status = status;
    offset += length;
  }
  const curve9767_status status = curve9767_image_verifier_final(info, &verifier, policy);
  EXPECT(!update_status || status == update_status);
  return status;
}

/* Signs an image, and damages a copy. Only an intact copy may verify, in both forms alike. */
static void fuzz_image(void) {
  uint8_t seed[32];
  curve9767_signing_key key;
  random_bytes(seed, sizeof seed);
  EXPECT(!curve9767_signing_keygen(&key, seed, sizeof seed));
  const uint32_t header_length = FIXED_HEADER_BYTES + next_byte();
  const uint32_t payload_length = 1U + next_byte();
  const uint32_t version = next_byte();
  const size_t length = header_length + payload_length;
  const curve9767_image_policy policy = {&key.public_key, 1, "p", next_byte()};

  uint8_t *original = given(length);
  static const uint8_t MAGIC_AND_FORMAT[] = {'c', '9', '7', '6', '7', 'i', 'm', 'g', 1, 0, 0, 0};
  const uint32_t fields[] = {header_length, payload_length, version};
  memset(original, 0, FIXED_HEADER_BYTES);
  memcpy(original, MAGIC_AND_FORMAT, sizeof MAGIC_AND_FORMAT);
  memcpy(original + HEADER_LENGTH_OFFSET, fields, sizeof fields);
  memcpy(original + KEY_ID_OFFSET, key.public_key, PRODUCT_OFFSET - KEY_ID_OFFSET);
  memcpy(original + PRODUCT_OFFSET, policy.product, sizeof "p");
  sign_image(original, length, &key);

  const size_t slot_length = next_byte() % 2 ? 1 + ((size_t)next_byte() * 3) : length;
  uint8_t *slot = fresh(slot_length);
  memcpy(slot, original, MIN(length, slot_length));
  maybe_spoil(slot, slot_length);
  if (slot_length >= KEY_ID_OFFSET && next_byte() % 2) {
    /* The two lengths, which the fuzzer sets directly or so that their sum wraps. */
    uint32_t lengths[2];
    next_bytes((uint8_t *)lengths, sizeof lengths);
    if (next_byte() % 2) lengths[1] = (uint32_t)length - lengths[0];
    memcpy(slot + HEADER_LENGTH_OFFSET, lengths, sizeof lengths);
  }

  curve9767_image *image = fresh(sizeof *image);
  curve9767_image_info *info = fresh(sizeof *info);
  const curve9767_status status = curve9767_verify_image(image, slot, slot_length, &policy);
  EXPECT(verify_chunks(info, slot, slot_length, &policy) == status);
  if (slot_length >= length && same(slot, original, length)) {
    EXPECT(status == (version < policy.min_version ? CURVE9767_ROLLBACK : CURVE9767_OK));
  } else {
    EXPECT(status == CURVE9767_INVALID_IMAGE || status == CURVE9767_INVALID_SIGNATURE);
  }
  if (succeeded(status, image, sizeof *image)) {
    EXPECT(image->payload == slot + header_length && image->payload_length == payload_length);
    EXPECT(info->payload_offset == header_length && info->payload_length == payload_length);
    EXPECT(image->version == version && info->version == version);
  }
}

static void fuzz(void) {
  fuzz_image();
  free_buffers();
}
