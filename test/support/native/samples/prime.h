/* Valid random calls of the prime-field curves, and their edge cases. */
#pragma once
#include "hamburg.h"

enum { MOST_SCALAR_BYTES = 66 };

/* Puts it below the order of any curve that has one to check, in either order of bytes. */
LOCAL void shorten_scalar(uint8_t *to, size_t bytes) {
  if (!operation_named("check")) return;
  to[0] &= bytes == MOST_SCALAR_BYTES ? 0 : 0x7f, to[bytes - 1] &= 0x7f;
}

LOCAL void random_public_key(const backend *b, uint8_t *to) {
  const details *d = operation_named("publicKey");
  uint8_t scalar[MOST_SCALAR_BYTES] = {0};
  random_bytes(scalar, (size_t)d->inputs[0].bytes);
  shorten_scalar(scalar, (size_t)d->inputs[0].bytes);
  compute(b, d->name, 0, to, (size_t)d->output, scalar, NULL);
}

LOCAL void prime_valid(const backend *b, uint8_t *to, const value *v) {
  uint8_t point[2 * MOST_SCALAR_BYTES];
  if (operation_named("sign")) hamburg_valid(b, to, v);
  if (is_kind(v, "scalar")) shorten_scalar(to, (size_t)v->bytes);
  if (is_kind(v, "point")) random_public_key(b, to);
  if (is_kind(v, "peer")) to[0] = 4, random_public_key(b, to + v->bytes % 2);
  if (is_kind(v, "table") && operation_named("multiplyPrepared")) {
    random_public_key(b, point);
    compute(b, "precompute", 0, to, (size_t)v->bytes, point, NULL);
  }
  if (is_kind(v, "compressed")) {
    random_public_key(b, point);
    to[0] = (uint8_t)(2 + random_below(2)), memcpy(to + 1, point, (size_t)v->bytes - 1);
  }
}

/* Small numbers, and those just under a power of 256, which are near p or past it. A point stays
 * valid half the time, so that such scalars meet one. */
LOCAL void prime_edge(const backend *b, uint8_t *input, const value *v, size_t which) {
  (void)b;
  if ((is_kind(v, "point") || is_kind(v, "peer") || is_kind(v, "tau")) && which % 4 < 2) return;
  const bool big_endian = operation_named("decompress");
  memset(input, which % 2 ? 0xff : 0, (size_t)v->bytes);
  input[big_endian ? v->bytes - 1 : 0] ^= (uint8_t)(which / 2);
  if (is_kind(v, "compressed")) input[0] = (uint8_t)(which % 5);
}

static const sampler prime_samples = {.make_valid = prime_valid, .make_edge = prime_edge};
