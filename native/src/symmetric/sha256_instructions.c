/* SHA-256 with the instructions that x86-64 and arm64 have for it. A `quad` is four words. */
#include "sha256_instructions.h"
#include "generated/sha256_constants.h"
#if HAS_SHA256_INSTRUCTIONS

#ifdef __x86_64__
#include "../runtime/x86_target.h"
BEGIN_TARGET_LIST("sse4.1,sha")

enum { NEEDS = NEEDS_AVX2 | HAS(SHA) };
typedef __m128i quad;

INLINE quad load(const void *from) { return _mm_loadu_si128(from); }
INLINE quad add(quad a, quad b) { return _mm_add_epi32(a, b); }

INLINE quad big_endian(quad x) {
  return _mm_shuffle_epi8(x, _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203));
}

/* The instructions hold the state as (f, e, b, a) and (h, g, d, c). */
INLINE void state_load(quad s[2], const uint32_t chain[8]) {
  const quad badc = _mm_shuffle_epi32(load(chain), 0xb1);
  const quad fehg = _mm_shuffle_epi32(load(chain + 4), 0xb1);
  s[0] = _mm_unpacklo_epi64(fehg, badc), s[1] = _mm_unpackhi_epi64(fehg, badc);
}

INLINE void state_store(uint32_t chain[8], const quad s[2]) {
  _mm_storeu_si128((quad *)chain, _mm_shuffle_epi32(_mm_unpackhi_epi64(s[0], s[1]), 0xb1));
  _mm_storeu_si128((quad *)chain + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(s[0], s[1]), 0xb1));
}

INLINE void four_rounds(quad s[2], quad inputs) {
  s[1] = _mm_sha256rnds2_epu32(s[1], s[0], inputs);
  s[0] = _mm_sha256rnds2_epu32(s[0], s[1], _mm_unpackhi_epi64(inputs, inputs));
}

INLINE quad scheduled(quad oldest, quad older, quad newer, quad newest) {
  const quad sum = add(_mm_sha256msg1_epu32(oldest, older), _mm_alignr_epi8(newest, newer, 4));
  return _mm_sha256msg2_epu32(sum, newest);
}

#else
#include <arm_neon.h>

enum { NEEDS = HAS(SHA) };
typedef uint32x4_t quad;

/* As assembly, since compilers differ on how to enable the intrinsics for one file. */
#define WITH_SHA2(...) __asm__(".arch_extension sha2\n" __VA_ARGS__)
#define END_TARGET

INLINE quad load(const void *from) { return vreinterpretq_u32_u8(vld1q_u8(from)); }
INLINE quad add(quad a, quad b) { return a + b; }
INLINE quad big_endian(quad x) { return vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(x))); }

INLINE void state_load(quad s[2], const uint32_t chain[8]) {
  s[0] = load(chain), s[1] = load(chain + 4);
}

INLINE void state_store(uint32_t chain[8], const quad s[2]) {
  vst1q_u32(chain, s[0]), vst1q_u32(chain + 4, s[1]);
}

INLINE void four_rounds(quad s[2], quad inputs) {
  const quad before = s[0];
  WITH_SHA2("sha256h %q0, %q1, %2.4s" : "+w"(s[0]) : "w"(s[1]), "w"(inputs));
  WITH_SHA2("sha256h2 %q0, %q1, %2.4s" : "+w"(s[1]) : "w"(before), "w"(inputs));
}

INLINE quad scheduled(quad oldest, quad older, quad newer, quad newest) {
  WITH_SHA2("sha256su0 %0.4s, %1.4s" : "+w"(oldest) : "w"(older));
  WITH_SHA2("sha256su1 %0.4s, %1.4s, %2.4s" : "+w"(oldest) : "w"(newer), "w"(newest));
  return oldest;
}
#endif

static void take_blocks(uint32_t chain[8], const uint8_t *blocks, size_t count) {
  quad s[2], w[4];
  state_load(s, chain);
  for (; count; count--, blocks += 64) {
    const quad before[2] = {s[0], s[1]};
    ALWAYS_UNROLL for (size_t i = 0; i < 16; i++) {
      w[i % 4] = i < 4 ? big_endian(load(blocks + 16 * i))
                       : scheduled(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
      four_rounds(s, add(w[i % 4], load(SHA256_K + 4 * i)));
    }
    s[0] = add(s[0], before[0]), s[1] = add(s[1], before[1]);
  }
  state_store(chain, s);
}

END_TARGET
const sha256_loops c9767_sha256_loops = {NEEDS, take_blocks};
#endif
