/* SHA-256. Every way takes in the same number of bytes. */
#pragma once
#include "../base/source.h"
#include "sha256_instructions.h"
#include "sha256_rounds.h"

/* With one way, all before `features` is the same on every target, and may be kept between calls.
 */
typedef struct {
  word chain[8];
  uint8_t block[WAYS][SHA256_BLOCK]; /* the bytes past the last whole block */
  uint64_t length;
  uint32_t features; /* those of the call */
} sha256;

#define THUMB_SHA256 (THUMB_SYMMETRIC || (THUMB_KERNELS && COMPACT_BUILD))
#if THUMB_SHA256
#if COMPACT_BUILD
#define c9767_sha256_block c9767_compact_sha256_block
#endif
/* The block must be aligned to 4. */
void c9767_sha256_block(uint32_t chain[8], const uint8_t *block, const uint32_t constants[64]);
#endif

/* `count` blocks in a row, or with more than one way, one block for each. */
INLINE void sha256_blocks(sha256 *s, const uint8_t *blocks, size_t count) {
#if WAYS == 1 && HAS_SHA256_INSTRUCTIONS
  if (s->features & HAS(SHA)) return c9767_sha256_loops.blocks(s->chain, blocks, count);
#endif
  for (; count; count--, blocks += SHA256_BLOCK) {
#if THUMB_SHA256
    c9767_sha256_block(s->chain, blocks, SHA256_K);
#else
    sha256_compress(s->chain, blocks);
#endif
  }
}

OUTLINE void sha256_start(sha256 *s, uint32_t features) {
  UNROLL for (size_t i = 0; i < 8; i++) s->chain[i] = (word){0} + SHA256_START[i];
  s->length = 0, s->features = features;
}

OUTLINE void sha256_update(sha256 *s, const strings *input, size_t length) {
  for (size_t done = 0, step; done < length; done += step, s->length += step) {
    const size_t used = (size_t)s->length % SHA256_BLOCK, whole = (length - done) / SHA256_BLOCK;
    const uint8_t *next = input->way[0] + done;
    if (WAYS == 1 && !used && whole && !(THUMB_SHA256 && (uintptr_t)next % 4)) {
      step = whole * SHA256_BLOCK;
      sha256_blocks(s, next, whole);
      continue;
    }
    step = MIN(length - done, SHA256_BLOCK - used);
    KEEP_LOOP FOR_WAYS(w) copy_bytes(s->block[w] + used, input->way[w] + done, step);
    if (used + step == SHA256_BLOCK) sha256_blocks(s, (const uint8_t *)s->block, 1);
  }
}

/* The same bytes for every way. */
LOCAL void sha256_update_all(sha256 *s, const void *bytes, size_t length) {
  const strings same = SAME(bytes);
  sha256_update(s, &same, length);
}

/* Takes in the strings of the first `count` items. Further ways repeat the last. */
OUTLINE void sha256_update_source(sha256 *s, const source *input, size_t count) {
  for (size_t done = 0, step; done < input->length; done += step) {
    step = MIN(input->length - done, SOURCE_PIECE);
    const strings piece = strings_at(source_read(input, 0, done, step), input->stride, count);
    sha256_update(s, &piece, step);
  }
}

/* Ends the input. The digest is then in the chain. */
OUTLINE void sha256_pad(sha256 *s) {
  enum { LENGTH_AT = SHA256_BLOCK - 8 };
  const size_t used = (size_t)s->length % SHA256_BLOCK;
  const uint32_t bits[2] = {swap_bytes((uint32_t)(s->length >> 29)),
                            swap_bytes((uint32_t)s->length << 3)};
  KEEP_LOOP FOR_WAYS(w) zero_bytes(s->block[w] + used, SHA256_BLOCK - used);
  KEEP_LOOP FOR_WAYS(w) s->block[w][used] = 0x80;
  if (used >= LENGTH_AT) {
    sha256_blocks(s, (const uint8_t *)s->block, 1);
    zero_bytes(s->block, sizeof s->block);
  }
  KEEP_LOOP FOR_WAYS(w) copy_bytes(s->block[w] + LENGTH_AT, bits, sizeof bits);
  sha256_blocks(s, (const uint8_t *)s->block, 1);
}

/* Puts the chain's bytes at the start of each way's block. */
OUTLINE void sha256_spell(sha256 *s) {
  typedef uint32_t ALIASED piece;
  KEEP_LOOP FOR_WAYS(w) {
    UNROLL_IF_NATIVE for (size_t i = 0; i < 8; i++) {
      ((piece *)s->block[w])[i] = swap_bytes(WAY(s->chain[i], w));
    }
  }
}

/* Gives the first `length` bytes of the digest. */
OUTLINE void sha256_finish(sha256 *s, const strings *digest, size_t length) {
  sha256_pad(s), sha256_spell(s);
  KEEP_LOOP FOR_WAYS(w) copy_bytes(digest->way[w], s->block[w], length);
}
