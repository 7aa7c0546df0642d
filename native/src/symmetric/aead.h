/* ChaCha20-Poly1305 (RFC 8439), in one pass.
 *
 * Another thread may change the input or the output at any moment. So each byte is read once, and
 * Poly1305 takes the ciphertext from a queue on the stack. */
#pragma once
#include "../runtime/handler.h"
#include "chacha.h"
#include "poly1305.h"

enum { AEAD_TAG_BYTES = 16 };
_Static_assert(!SMALL_CORE || ROW_WAYS == 1, "a small core's rows are words");

/* The stream holds two batches for aead_paired.h. A single batch goes at its end. */
enum {
  STREAM_BYTES = (1 + POLY_IS_SCALAR) * CHACHA_BATCH,
  LAST_BATCH_OFFSET = STREAM_BYTES - CHACHA_BATCH,
};

typedef struct {
  stored_row stream[STREAM_BYTES / sizeof(row)];
  /* Less than a group, then up to a stream, and padding for a row or a group that runs past it. */
  _Alignas(row) uint8_t queue[POLY_GROUP + STREAM_BYTES + POLY_GROUP + POLY_BLOCK];
  poly1305 mac;
  size_t used, queued; /* bytes of the stream, and of the queue */
  uint32_t input[16];
} aead;

/* Each round waits on the one before, and so does each group. Where both fit the registers, they go
 * by turns, and each fills the other's waits. */
enum { INTERLEAVES = ROW_WAYS == 16 };

/* Drops the first `taken` bytes of the queue, which leaves less than a group. */
INLINE void aead_dequeue(aead *a, size_t taken) {
  a->queued -= taken;
  CHECK(a->queued < POLY_GROUP);
  if (POLY_WAYS > 1 && taken) copy_bytes(a->queue, a->queue + taken, POLY_GROUP);
}

OUTLINE void aead_authenticate(aead *a) {
  const size_t whole = a->queued & -(size_t)POLY_GROUP;
#if POLY_IS_SCALAR
  poly_cursor cursor = poly_begin_blocks(&a->mac, a->queue, whole);
  poly_end_blocks(&cursor);
#else
  KEEP_LOOP for (size_t at = 0; at < whole; at += POLY_GROUP) poly_group(&a->mac, a->queue + at);
#endif
  aead_dequeue(a, whole);
}

#if THUMB_SYMMETRIC
void c9767_chacha20_block(uint32_t stream[16], const uint32_t input[16]);
#endif

/* Makes the next batch of the stream, and authenticates the queue's whole groups. */
OUTLINE void aead_advance(aead *a) {
  if (!INTERLEAVES) aead_authenticate(a);
#if THUMB_SYMMETRIC
  c9767_chacha20_block(a->stream, a->input);
#else
  _Static_assert(CHACHA_BATCH / POLY_GROUP <= DOUBLE_ROUNDS || !INTERLEAVES,
                 "a group in each turn");
  const size_t whole = a->queued & -(size_t)POLY_GROUP;
  size_t at = 0;
  row x[16];
  UNROLL for (size_t i = 0; i < 16; i++) x[i] = chacha_input(a->input, i);
  KEEP_LOOP for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
    double_round(x);
    if (INTERLEAVES && at < whole) poly_group(&a->mac, a->queue + at), at += POLY_GROUP;
  }
  chacha_finish(a->stream + LAST_BATCH_OFFSET / sizeof(row), x, a->input);
  if (INTERLEAVES) aead_dequeue(a, at);
#endif
  a->input[CHACHA_COUNTER] += ROW_WAYS;
  a->used = LAST_BATCH_OFFSET;
}

#if ROW_WAYS >= 8
#include "aead_short.h"
#endif
#if POLY_IS_SCALAR
#include "aead_paired.h"
#endif

/* Refills the stream, of which the message needs `remaining_length` more bytes. */
INLINE void aead_refill(aead *a, size_t remaining_length) {
#if ROW_WAYS >= 8
  if (remaining_length <= CHACHA_SHORT_BYTES && (POLY_IS_SCALAR || !a->queued)) {
    aead_advance_short(a);
    return;
  }
#endif
#if POLY_IS_SCALAR
  if (remaining_length > CHACHA_BATCH) {
    aead_advance_pair(a);
    return;
  }
#endif
  (void)remaining_length;
  aead_advance(a);
}

/* Counts `size` more bytes into the queue, and pads them to whole blocks. */
INLINE void aead_enqueue(aead *a, size_t size) {
  if (size % POLY_BLOCK) zero_bytes(a->queue + a->queued + size, POLY_BLOCK);
  a->queued += (size + POLY_BLOCK - 1) & -(size_t)POLY_BLOCK;
}

/* Mixes `size` bytes, which the stream still has, and queues the ciphertext. */
INLINE void aead_mix(aead *a, uint8_t *out, const uint8_t *in, size_t size, bool opening) {
  uint8_t *stream = (uint8_t *)a->stream + a->used, *queue = a->queue + a->queued;
  size_t at = 0;
  KEEP_LOOP for (; !SMALL_CORE && at + sizeof(row) <= size; at += sizeof(row)) {
    const row given = *(const volatile loose_row *)(in + at);
    const row mixed = given ^ *(stored_row *)(stream + at);
    *(loose_row *)(out + at) = mixed;
    *(loose_row *)(queue + at) = opening ? given : mixed;
  }
  if (at < size) {
#if SMALL_CORE
    typedef stored_row queued_row;
#else
    typedef loose_row queued_row;
#endif
    uint8_t *mixed = opening ? stream : queue;
    copy_bytes(queue + at, in + at, size - at);
    KEEP_LOOP for (size_t i = at; i < size; i += sizeof(row)) {
      *(queued_row *)(mixed + i) = *(queued_row *)(queue + i) ^ *(stored_row *)(stream + i);
    }
    copy_bytes(out + at, mixed + at, size - at);
  }
  a->used += size;
  aead_enqueue(a, size);
}

/* `size` is a multiple of CHACHA_BLOCK, unless it ends the text. */
OUTLINE void aead_crypt(aead *a, uint8_t *out, const uint8_t *in, size_t size, bool opening) {
  KEEP_LOOP for (size_t done = 0, step; done < size; done += step) {
    if (a->used == STREAM_BYTES) aead_refill(a, size - done);
    step = MIN(size - done, STREAM_BYTES - a->used);
    aead_mix(a, out + done, in + done, step, opening);
  }
}

/* One message. Its text lies in a source from `from` on, and goes to the call's output from `to`
 * on. A ciphertext's tag follows it. */
typedef struct {
  const uint8_t *key, *nonce;
  const source *aad, *text;
  size_t from, to, length;
} aead_message;

/* The counter has 32 bits, and its first value gives Poly1305's key. */
INLINE bool aead_holds(uint64_t length) { return length <= (uint64_t)UINT32_MAX * CHACHA_BLOCK; }

INLINE size_t blocks_of(size_t length) { return length / POLY_BLOCK + (length % POLY_BLOCK != 0); }

OUTLINE void aead_run(uint32_t tag[4], const call *c, const aead_message *m, bool opening) {
  CHECK(aead_holds(m->length));
  aead a;
  uint32_t r[4];
  chacha_start(a.input, m->key, m->nonce);
  a.queued = 0;
#if POLY_IS_SCALAR
  a.mac.sum = (poly_sum){0};
#endif
  aead_refill(&a, CHACHA_BLOCK + m->length);
  const size_t key_offset = ROW_WAYS >= 8 ? a.used : 0;
  const uint8_t *poly_key = (uint8_t *)a.stream + key_offset;
  copy_bytes(r, poly_key, sizeof r), copy_bytes(tag, poly_key + sizeof r, sizeof r);
  poly_clamp(r);
  a.used = key_offset + CHACHA_BLOCK;
  a.queued = poly_start(&a.mac, r, blocks_of(m->aad->length) + blocks_of(m->length) + 1);
  if (POLY_WAYS > 1) zero_bytes(a.queue, POLY_GROUP);

  for (size_t done = 0, step; done < m->aad->length; done += step) {
    step = MIN(m->aad->length - done, CHACHA_BATCH);
    copy_bytes(a.queue + a.queued, source_read(m->aad, 0, done, step), step);
    aead_enqueue(&a, step), aead_authenticate(&a);
  }
  for (size_t done = 0, step; done < m->length; done += step) {
    step = MIN(m->length - done, SOURCE_PIECE);
    const uint8_t *in = source_read(m->text, 0, m->from + done, step);
    aead_crypt(&a, get_output_chunk(c, m->to + done), in, step, opening);
    flush_output(c, m->to + done, step);
  }
  const uint64_t lengths[2] = {m->aad->length, m->length};
  copy_bytes(a.queue + a.queued, lengths, sizeof lengths);
  a.queued += sizeof lengths;
  aead_authenticate(&a);
  poly_finish(tag, &a.mac);
}

LOCAL void aead_seal(const call *c, const aead_message *m) {
  uint32_t tag[4];
  aead_run(tag, c, m, false);
  write_output(c, m->to + m->length, tag, sizeof tag);
}

/* Gives a mask that says whether the tag is right. The output is written either way. */
LOCAL uint32_t aead_open(const call *c, const aead_message *m) {
  uint32_t tag[4], given[4], difference = 0;
  aead_run(tag, c, m, true);
  copy_bytes(given, source_read(m->text, 0, m->from + m->length, sizeof given), sizeof given);
  UNROLL for (size_t i = 0; i < 4; i++) difference |= tag[i] ^ given[i];
  return mask_if_zero(difference);
}

/* Clears a LONG_OUTPUT unless the mask is set, and gives the mask. */
OUTLINE uint32_t output_keep_if(const call *c, uint32_t mask) {
  if (!OUT) return mask; /* it went through WebAssembly's window, and the host clears it */
  uint8_t *at = OUT, *end = at + c->output_length;
  if (!SMALL_CORE || (uintptr_t)at % sizeof(row) == 0) {
    KEEP_LOOP for (; (size_t)(end - at) >= sizeof(row); at += sizeof(row)) {
      if (SMALL_CORE) {
        *(stored_row *)at &= mask;
      } else {
        *(loose_row *)at &= mask;
      }
    }
  }
  bytes_keep_if(at, (size_t)(end - at), mask);
  return mask;
}
