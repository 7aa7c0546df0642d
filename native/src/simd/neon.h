/* The vector operations that the kernels share, for arm64. */
#pragma once
#include "../base/compiler.h"
#include <arm_neon.h>

typedef int32x4_t vec;

#define AS16 vreinterpretq_s16_s32
#define ON16(operation, a, b) vreinterpretq_s32_s16(operation(AS16(a), AS16(b)))

#define add16(a, b) ON16(vaddq_s16, a, b)
#define sub16(a, b) ON16(vsubq_s16, a, b)
#define mul16_q15(a, b) ON16(vqrdmulhq_s16, a, b)
#define halve16(x) vreinterpretq_s32_s16(vshrq_n_s16(AS16(x), 1))
/* These wrap, so they are done unsigned. */
#define mul16(a, b) ((vec)((uint16x8_t)(a) * (uint16x8_t)(b)))
#define add32(a, b) ((vec)((uint32x4_t)(a) + (uint32x4_t)(b)))
#define sub32(a, b) ((vec)((uint32x4_t)(a) - (uint32x4_t)(b)))
#define mul32(a, b) ((vec)((uint32x4_t)(a) * (uint32x4_t)(b)))
#define dot_add(sum, a, b) add32(sum, dot(a, b))
#define splat32(x) vdupq_n_s32((int32_t)(x))
#define zip_low(a, b) ON16(vzip1q_s16, a, b)
#define zip_high(a, b) ON16(vzip2q_s16, a, b)
#define zip32_low vzip1q_s32
#define zip32_high vzip2q_s32
#define load_quads(at, i) vld1q_s32((int32_t *)(at)[0] + 4 * (i))
#define store_quads(at, i, x) vst1q_s32((int32_t *)(at)[0] + 4 * (i), x)
#define slide(low, high, n) vreinterpretq_s32_s16(vextq_s16(AS16(low), AS16(high), n))
#define join_halves(low, high) vbslq_s32(vdupq_n_u32(0xffff), low, high)
#define swap_halves(x) vreinterpretq_s32_s16(vrev32q_s16(AS16(x)))
#define pack_high_halves(a, b) ON16(vuzp2q_s16, a, b)
#define lower_high_halves(x) ((vec)((uint32x4_t)(x) >> 16))
#define constant(...) ((vec){__VA_ARGS__})
#define pin(x) ((void)0)

INLINE vec dot(vec a, vec b) {
  return vpaddq_s32(vmull_s16(vget_low_s16(AS16(a)), vget_low_s16(AS16(b))),
                    vmull_high_s16(AS16(a), AS16(b)));
}

#include "narrow.h"
