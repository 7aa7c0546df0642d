/* Hashing, wiping and comparing. */
#include "../../../runtime/pass.h"
#include "../generated/curve9767.h"

_Static_assert(sizeof(curve9767_hasher) == SPONGE_BYTES, "a hasher is passed as it lies");

#if SMALL_CORE
const char *curve9767_backend(void) { return BACKEND_NAME; }
const char *curve9767_self_test_failure(void) { return NULL; }
#else
const char *curve9767_backend(void) {
  const backend *b = c9767_get_default_backend(&MODULE, false);
  return b ? b->name : "none";
}

const char *curve9767_self_test_failure(void) { return c9767_get_self_test_failure(); }
#endif

const char *curve9767_status_to_string(curve9767_status status) {
  static const char DESCRIPTIONS[][20] = {
      [CURVE9767_OK] = "success",
      [CURVE9767_INVALID_ARGUMENT] = "invalid argument",
      [CURVE9767_INVALID_POINT] = "invalid point",
      [CURVE9767_INVALID_SCALAR] = "invalid scalar",
      [CURVE9767_INVALID_KEY] = "invalid key",
      [CURVE9767_INVALID_SIGNATURE] = "invalid signature",
      [CURVE9767_NOT_EQUAL] = "not equal",
      [CURVE9767_DECRYPTION_FAILED] = "decryption failed",
      [CURVE9767_INVALID_STATE] = "invalid state",
      [CURVE9767_UNTRUSTED_PEER] = "untrusted peer",
      [CURVE9767_SELF_TEST_FAILED] = "self-test failed",
      [CURVE9767_INVALID_IMAGE] = "invalid image",
      [CURVE9767_WRONG_PRODUCT] = "wrong product",
      [CURVE9767_ROLLBACK] = "version rollback",
  };
  const size_t index = (size_t)status;
  return index < sizeof DESCRIPTIONS / sizeof *DESCRIPTIONS ? DESCRIPTIONS[index]
                                                            : "unknown status";
}

void curve9767_wipe(void *memory, size_t length) {
  if (length) wipe(memory, length);
}

OUTLINE uint32_t are_equal(const call *c, __attribute__((unused)) uint32_t option) {
  return bytes_equal(c->inputs[0].first, c->inputs[1].first, c->output_length) & 1;
}

curve9767_status curve9767_compare(const void *a, const void *b, size_t length) {
  if (!is_buffer(a, length) || !is_buffer(b, length)) return CURVE9767_INVALID_ARGUMENT;
  call c = {.inputs = {COLUMN(a, 0), COLUMN(b, 0)}, .output_length = length};
  return convert_mask_to_status(run_pass(are_equal, &c, 0), CURVE9767_NOT_EQUAL);
}

void curve9767_hasher_init(curve9767_hasher *hasher) { wipe(hasher, sizeof *hasher); }

void curve9767_hasher_update(curve9767_hasher *hasher, const void *bytes, size_t length) {
  uint8_t valid;
  call c = {.count = 1,
            .inputs = {COLUMN(hasher, 0)},
            .data[0] = SOURCE(bytes, length),
            .output = COLUMN(hasher, 0),
            .output_length = sizeof *hasher,
            .valid = COLUMN(&valid, 0)};
  RUN(absorb, &c);
}

LOCAL void finish(curve9767_hasher *hasher, uint32_t padding, uint8_t *output, size_t length) {
  uint8_t valid;
  call c = {.count = 1,
            .option = padding,
            .inputs = {COLUMN(hasher, 0)},
            .output = COLUMN(output, 0),
            .output_length = length,
            .valid = COLUMN(&valid, 0)};
  RUN(squeeze, &c);
  reset_hasher(hasher, sizeof *hasher, output, length);
}

void curve9767_hasher_sha3_256(curve9767_hasher *hasher, uint8_t digest[32]) {
  finish(hasher, PAD_SHA3, digest, 32);
}

void curve9767_hasher_shake256(curve9767_hasher *hasher, uint8_t *output, size_t length) {
  finish(hasher, PAD_SHAKE, output, length);
}

void curve9767_sha3_256(uint8_t digest[32], const void *bytes, size_t length) {
  uint8_t valid;
  call c = {.count = 1,
            .data[0] = SOURCE(bytes, length),
            .output = COLUMN(digest, 0),
            .output_length = 32,
            .valid = COLUMN(&valid, 0)};
  RUN(sha3, &c);
}
