/* SHA-512, over any compilation of sha512_rounds.h. */
#pragma once
#include "../base/source.h"
#include "sha512_rounds.h"

typedef struct {
  uint64_t chain[8], length;
  uint8_t block[SHA512_BLOCK]; /* the bytes past the last whole block */
  __typeof__(sha512_blocks) *compress;
} sha512;

LOCAL void sha512_start(sha512 *s, __typeof__(sha512_blocks) *compress) {
  copy_bytes(s->chain, SHA512_START, sizeof s->chain);
  s->length = 0, s->compress = compress;
}

OUTLINE void sha512_update(sha512 *s, const void *bytes, size_t length) {
  for (size_t done = 0, step; done < length; done += step, s->length += step) {
    const size_t used = (size_t)s->length % SHA512_BLOCK, whole = (length - done) / SHA512_BLOCK;
    if (!used && whole) {
      step = whole * SHA512_BLOCK;
      s->compress(s->chain, (const uint8_t *)bytes + done, whole);
      continue;
    }
    step = MIN(length - done, SHA512_BLOCK - used);
    copy_bytes(s->block + used, (const uint8_t *)bytes + done, step);
    if (used + step == SHA512_BLOCK) s->compress(s->chain, s->block, 1);
  }
}

OUTLINE void sha512_update_source(sha512 *s, const source *input, size_t item) {
  for (size_t done = 0, step; done < input->length; done += step) {
    step = MIN(input->length - done, SOURCE_PIECE);
    sha512_update(s, source_read(input, item, done, step), step);
  }
}

/* For an input below 2^61 bytes. */
OUTLINE void sha512_finish(sha512 *s, uint8_t digest[SHA512_BYTES]) {
  enum { LENGTH_AT = SHA512_BLOCK - 16 };
  const size_t used = (size_t)s->length % SHA512_BLOCK;
  const uint64_t bits = __builtin_bswap64(s->length << 3);
  zero_bytes(s->block + used, SHA512_BLOCK - used);
  s->block[used] = 0x80;
  if (used >= LENGTH_AT) s->compress(s->chain, s->block, 1), zero_bytes(s->block, SHA512_BLOCK);
  copy_bytes(s->block + SHA512_BLOCK - sizeof bits, &bits, sizeof bits);
  s->compress(s->chain, s->block, 1);
  UNROLL_IF_NATIVE for (size_t i = 0; i < 8; i++) {
    const uint64_t big = __builtin_bswap64(s->chain[i]);
    copy_bytes(digest + 8 * i, &big, 8);
  }
}
