/* Encodings and signatures. What decodes must encode to the same bytes, and of all the edits to a
 * signed digest, only the empty one may verify. */
#include "../../native/src/modules/curve9767/generated/curve9767.h"
#include "../support/native/agreement.h"
#include "input.h"

static sample s;

/* Gives the output of one item, or NULL if it is refused. */
static const uint8_t *attempt(operation op, uint32_t option, const uint8_t *inputs) {
  sample_lay_out(&s, op, option, 1, 0);
  memcpy(record(&s, 0), inputs, s.output_at);
  run_everywhere(&s);
  return *valid_of(&s, 0) ? output_of(&s, 0) : NULL;
}

static void fuzz_point(void) {
  uint8_t bytes[32], point[STORED_POINT_BYTES], zeros[32] = {0};
  next_bytes(bytes, sizeof bytes);
  bool is_key = attempt(OP_checkPublicKey, 0, bytes), finite = attempt(OP_decodePoint, 0, bytes);
  EXPECT(is_key == (finite && memcmp(bytes, zeros, 32)));
  const uint8_t *decoded = attempt(OP_decodePoint, ALLOW_ZERO, bytes);
  EXPECT(decoded || !finite);
  if (!decoded) return;
  const uint8_t *encoded = attempt(OP_encodePoint, 0, memcpy(point, decoded, sizeof point));
  EXPECT(encoded && !memcmp(encoded, bytes, 32));
}

static void fuzz_scalar(void) {
  uint8_t sum[64] = {0};
  next_bytes(sum, 32);
  const uint8_t *decoded = attempt(OP_addScalars, 0, sum);
  EXPECT(!decoded || !memcmp(decoded, sum, 32));
}

static void fuzz_signature(operation op) {
  enum { SIGNED_BYTES = 64 + 32 + 32 };
  uint8_t change[SIGNED_BYTES], changed = 0;
  sample_make(&s, op, SHA3_256, 1);
  next_bytes(change, sizeof change);
  for (size_t i = 0; i < sizeof change; i++) record(&s, 0)[i] ^= change[i], changed |= change[i];
  run_everywhere(&s);
  EXPECT(*valid_of(&s, 0) == !changed);
}

static void fuzz(void) {
  for (tested = TESTED; tested->entry != &MODULE;) tested++;
  uint8_t target = next_byte();
  if (target < 128) return fuzz_point();
  if (target < 192) return fuzz_scalar();
  fuzz_signature(target < 248 ? OP_verify : OP_verifyPrepared);
}
