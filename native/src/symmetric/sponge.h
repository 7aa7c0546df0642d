/* SHAKE256 and SHA3-256. Every way absorbs and squeezes the same number of bytes. */
#pragma once
#include "../base/source.h"
#include "../runtime/generated/constants.h"
#include "keccak.h"

enum { SPONGE_RATE = 136 };

typedef struct {
  keccak_state state;
  uint32_t position; /* bytes of the current block that are used, 0 to SPONGE_RATE */
} sponge;

INLINE uint8_t *sponge_byte(sponge *s, size_t way, size_t at) {
  if (WAYS == 1) return (uint8_t *)&s->state + at;
  return (uint8_t *)&s->state.lane[at / 8][way] + at % 8;
}

/* Moves on to a new block if this one is used up. Returns how much of `wanted` fits. */
INLINE size_t sponge_room(sponge *s, size_t wanted) {
  if (s->position >= SPONGE_RATE) {
    keccak_permute(&s->state);
    s->position = 0;
  }
  return MIN(wanted, SPONGE_RATE - s->position);
}

/* Adds bytes to one way's block, from the current position. */
OUTLINE void sponge_mix(sponge *s, size_t way, const uint8_t *bytes, size_t size) {
  size_t at = s->position, end = at + size;
#if !SMALL_CORE
  KEEP_LOOP for (; at % 8 && at < end; at++) * sponge_byte(s, way, at) ^= *bytes++;
  KEEP_LOOP for (; at + 8 <= end; at += 8, bytes += 8) {
    uint64_t lane;
    copy_bytes(&lane, bytes, 8);
    s->state.lane[at / 8][way] ^= lane;
  }
#endif
  KEEP_LOOP for (; at < end; at++) * sponge_byte(s, way, at) ^= *bytes++;
}

#if COMPACT_BUILD
/* Returns the next byte of the rate, and advances past it. */
OUTLINE uint8_t *sponge_next_byte(sponge *s) {
  sponge_room(s, 1);
  return sponge_byte(s, 0, s->position++);
}

OUTLINE void sponge_absorb(sponge *s, strings input, size_t length) {
  for (size_t i = 0; i < length; i++) *sponge_next_byte(s) ^= input.way[0][i];
}

INLINE void sponge_absorb_source(sponge *s, const source *input, size_t count) {
  (void)count;
  sponge_absorb(s, SAME(source_read(input, 0, 0, 0)), input->length);
}

OUTLINE void sponge_pad(sponge *s, uint8_t suffix) {
  *sponge_next_byte(s) ^= suffix;
  *sponge_byte(s, 0, SPONGE_RATE - 1) ^= 0x80;
  s->position = SPONGE_RATE;
}

OUTLINE void sponge_squeeze(sponge *s, strings output, size_t length) {
  for (size_t i = 0; i < length; i++) output.way[0][i] = *sponge_next_byte(s);
}
#else
OUTLINE void sponge_absorb(sponge *s, strings input, size_t length) {
  for (size_t done = 0, step; done < length; done += step, s->position += step) {
    step = sponge_room(s, length - done);
    FOR_WAYS(w) sponge_mix(s, w, input.way[w] + done, step);
  }
}

/* Absorbs the strings of the first `count` items. Further ways repeat the last. */
OUTLINE void sponge_absorb_source(sponge *s, const source *input, size_t count) {
  for (size_t done = 0, step; done < input->length; done += step, s->position += step) {
    step = sponge_room(s, input->length - done);
    FOR_WAYS(w) sponge_mix(s, w, source_read(input, MIN(w, count - 1), done, step), step);
  }
}
#endif

LOCAL void sponge_absorb_length(sponge *s, uint64_t length) {
  sponge_absorb(s, SAME(&length), sizeof length);
}

#define sponge_absorb_text(s, literal) sponge_absorb(s, SAME(literal), sizeof(literal) - 1)

INLINE void sponge_reset(sponge *s) { zero_bytes(s, sizeof *s); }

/* Starts a hash with a domain string. */
#define sponge_start(s, literal) (sponge_reset(s), sponge_absorb_text(s, literal))

#if !COMPACT_BUILD
/* Ends the input. The suffix chooses the function. */
OUTLINE void sponge_pad(sponge *s, uint8_t suffix) {
  sponge_room(s, 1);
  FOR_WAYS(w) {
    *sponge_byte(s, w, s->position) ^= suffix;
    *sponge_byte(s, w, SPONGE_RATE - 1) ^= 0x80;
  }
  s->position = SPONGE_RATE;
}

OUTLINE void sponge_squeeze(sponge *s, strings output, size_t length) {
  for (size_t done = 0, step; done < length; done += step, s->position += step) {
    step = sponge_room(s, length - done);
    FOR_WAYS(w) {
      uint8_t *to = output.way[w] + done;
      size_t at = s->position, end = at + step;
      KEEP_LOOP for (; !SMALL_CORE && at % 8 == 0 && at + 8 <= end; at += 8, to += 8) {
        copy_bytes(to, sponge_byte(s, w, at), 8);
      }
      KEEP_LOOP for (; at < end; at++) *to++ = *sponge_byte(s, w, at);
    }
  }
}
#endif

LOCAL void shake_finish(sponge *s, strings output, size_t length) {
  sponge_pad(s, PAD_SHAKE);
  sponge_squeeze(s, output, length);
}
