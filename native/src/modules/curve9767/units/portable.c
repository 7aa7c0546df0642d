/* Single calls in plain C: the `portable` and `wasm-scalar` back ends. */
#include "../generated/curve9767.h"
#ifndef __wasm_simd128__

#define UNIT portable
#define WAYS 1
#include "../../../field/gf9767/kernel_scalar.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

#endif
