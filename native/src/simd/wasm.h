/* The vector operations that the kernels share, for WebAssembly SIMD. */
#pragma once
#include "../base/compiler.h"
#include <wasm_simd128.h>

typedef v128_t vec;

#define add16 wasm_i16x8_add
#define sub16 wasm_i16x8_sub
#define mul16 wasm_i16x8_mul
#define halve16(x) wasm_i16x8_shr(x, 1)
#define add32 wasm_i32x4_add
#define sub32 wasm_i32x4_sub
#define mul32 wasm_i32x4_mul
#define dot wasm_i32x4_dot_i16x8
#define dot_add(sum, a, b) add32(sum, dot(a, b))
#define splat32(x) wasm_i32x4_splat((int32_t)(x))
#define zip_low(a, b) wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define zip_high(a, b) wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define zip32_low(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define zip32_high(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define load_quads(at, i) wasm_v128_load((uint8_t *)(at)[0] + 16 * (i))
#define store_quads(at, i, x) wasm_v128_store((uint8_t *)(at)[0] + 16 * (i), x)
#define slide(low, high, n)                                                                        \
  wasm_i16x8_shuffle(low, high, n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7)
#define join_halves(low, high) wasm_i16x8_shuffle(low, high, 0, 9, 2, 11, 4, 13, 6, 15)
#define swap_halves(x) wasm_i16x8_shuffle(x, x, 1, 0, 3, 2, 5, 4, 7, 6)
#define pack_high_halves(a, b) wasm_i16x8_narrow_i32x4(wasm_i32x4_shr(a, 16), wasm_i32x4_shr(b, 16))
#define lower_high_halves(x) wasm_u32x4_shr(x, 16)

/* V8 rebuilds a vector literal from integers at every use. A load is cheaper. */
#define constant(...)                                                                              \
  __extension__({                                                                                  \
    static const volatile vec literal = {__VA_ARGS__};                                             \
    literal;                                                                                       \
  })

/* Fixes where a value is computed. Without it V8 does all the products first, and spills them. */
#define pin(x) __asm__ volatile("" : "+r"(x))

/* Without AVX, V8's baseline compiler squares the first operand of this instruction if it gives the
 * result the register of the second. It takes the first's whenever nothing else holds that value,
 * so the first is a copy made on the spot. `factor` is mostly a constant, whose copy costs an
 * optimising compiler next to nothing. test/engines checks every use in the shipped modules. */
INLINE vec mul16_q15(vec x, vec factor) {
  vec product;
  __asm__("local.get %2\n local.get %2\n v128.or\n"
          "local.get %1\n i16x8.q15mulr_sat_s\n local.set %0"
          : "=r"(product)
          : "r"(x), "r"(factor));
  return product;
}

#include "narrow.h"
