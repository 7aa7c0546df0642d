/* Points, scalars and hashing to them. */
#include "../../../runtime/public.h"
#include "../generated/curve9767.h"

/* Defines a body that runs one operation on two inputs, and gives `failure` if they are bad. An
 * operation with one input names it twice. */
#define ANSWER(name, option_value, r, a, b, failure)                                               \
  ANSWER_WITH(NULL, name, option_value, r, a, b, failure)
#define ANSWER_WITH(random_bytes, name, option_value, r, a, b, failure)                            \
  const curve9767_status status = CHECK_CALL((r) && (a) && (b));                                   \
  if (status) return reject_call(r, sizeof *(r), status);                                          \
  uint8_t valid;                                                                                   \
  call c = {.count = 1,                                                                            \
            .option = option_value,                                                                \
            .inputs = {COLUMN(a, 0), COLUMN(b, 0)},                                                \
            .random = random_bytes,                                                                \
            .output = COLUMN(r, 0),                                                                \
            .output_length = sizeof *(r),                                                          \
            .valid = COLUMN(&valid, 0)};                                                           \
  RUN(name, &c);                                                                                   \
  return convert_mask_to_status(valid, failure)

curve9767_status curve9767_point_decode(curve9767_point *r, const uint8_t bytes[32]) {
  ANSWER(decodePoint, 0, r, bytes, bytes, CURVE9767_INVALID_POINT);
}

curve9767_status curve9767_point_encode(uint8_t bytes[32], const curve9767_point *p) {
  ANSWER(encodePoint, 0, (uint8_t(*)[32])bytes, p, p, CURVE9767_INVALID_POINT);
}

curve9767_status curve9767_point_add(curve9767_point *r, const curve9767_point *p,
                                     const curve9767_point *q) {
  ANSWER(addPoints, 0, r, p, q, CURVE9767_INVALID_POINT);
}

curve9767_status curve9767_point_subtract(curve9767_point *r, const curve9767_point *p,
                                          const curve9767_point *q) {
  ANSWER(addPoints, SUBTRACT, r, p, q, CURVE9767_INVALID_POINT);
}

curve9767_status curve9767_point_multiply_randomised(curve9767_point *r, const curve9767_point *p,
                                                     const curve9767_scalar *k,
                                                     const uint8_t random[32]) {
  ANSWER_WITH(random, multiply, 0, r, p, k, CURVE9767_INVALID_ARGUMENT);
}

curve9767_status curve9767_point_multiply(curve9767_point *r, const curve9767_point *p,
                                          const curve9767_scalar *k) {
  return curve9767_point_multiply_randomised(r, p, k, NULL);
}

curve9767_status curve9767_base_multiply_randomised(curve9767_point *r, const curve9767_scalar *k,
                                                    const uint8_t random[32]) {
  ANSWER_WITH(random, multiplyFixed, 0, r, k, k, CURVE9767_INVALID_SCALAR);
}

curve9767_status curve9767_base_multiply(curve9767_point *r, const curve9767_scalar *k) {
  return curve9767_base_multiply_randomised(r, k, NULL);
}

curve9767_status curve9767_scalar_add(curve9767_scalar *r, const curve9767_scalar *a,
                                      const curve9767_scalar *b) {
  ANSWER(addScalars, 0, r, a, b, CURVE9767_INVALID_SCALAR);
}

curve9767_status curve9767_scalar_subtract(curve9767_scalar *r, const curve9767_scalar *a,
                                           const curve9767_scalar *b) {
  ANSWER(addScalars, SUBTRACT, r, a, b, CURVE9767_INVALID_SCALAR);
}

curve9767_status curve9767_scalar_multiply(curve9767_scalar *r, const curve9767_scalar *a,
                                           const curve9767_scalar *b) {
  ANSWER(multiplyScalars, 0, r, a, b, CURVE9767_INVALID_SCALAR);
}

curve9767_status curve9767_scalar_invert(curve9767_scalar *r, const curve9767_scalar *a) {
  ANSWER(invertScalar, 0, r, a, a, CURVE9767_INVALID_SCALAR);
}

/* A call that turns bytes into one output, and cannot fail. */
LOCAL call hashing_call(void *r, size_t size, uint8_t *valid, const void *bytes, size_t length,
                        const void *tag, size_t tag_length) {
  return (call){.count = 1,
                .option = (uint32_t)tag_length,
                .inputs = {COLUMN(tag, 0)},
                .data[0] = SOURCE(bytes, length),
                .output = COLUMN(r, 0),
                .output_length = size,
                .valid = COLUMN(valid, 0)};
}

void curve9767_scalar_reduce(curve9767_scalar *r, const uint8_t *bytes, size_t length) {
  uint8_t valid;
  call c = hashing_call(r, sizeof *r, &valid, bytes, length, NULL, 0);
  RUN(reduceScalar, &c);
}

LOCAL curve9767_status check_tagged_hash(const void *r, const void *message, size_t length,
                                         const void *tag, size_t tag_length) {
  return CHECK_CALL(r && is_buffer(message, length) && tag && tag_length &&
                    tag_length <= CURVE9767_MAX_TAG_BYTES);
}

curve9767_status curve9767_hash_to_curve(curve9767_point *r, const void *message, size_t length,
                                         const void *tag, size_t tag_length) {
  const curve9767_status status = check_tagged_hash(r, message, length, tag, tag_length);
  if (status) return reject_call(r, sizeof *r, status);
  uint8_t valid;
  call c = hashing_call(r, sizeof *r, &valid, message, length, tag, tag_length);
  RUN(hashToCurve, &c);
  return CURVE9767_OK;
}

curve9767_status curve9767_hash_to_scalar(curve9767_scalar *r, const void *message, size_t length,
                                          const void *tag, size_t tag_length) {
  const curve9767_status status = check_tagged_hash(r, message, length, tag, tag_length);
  if (status) return reject_call(r, sizeof *r, status);
  uint8_t valid;
  call c = hashing_call(r, sizeof *r, &valid, message, length, tag, tag_length);
  RUN(hashToScalar, &c);
  return CURVE9767_OK;
}

void curve9767_hash_to_curve_raw(curve9767_point *r, const void *message, size_t length) {
  uint8_t valid;
  call c = hashing_call(r, sizeof *r, &valid, message, length, NULL, 0);
  RUN(hashToCurve, &c);
}
