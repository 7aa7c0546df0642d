/* ML-KEM in plain C: the `portable` and `wasm-scalar` back ends. */
#include "../generated/mlkem.h"
#ifndef __wasm_simd128__

#define UNIT portable
#include "../../../lattice/kernel_scalar.h"

#include "../handlers.h"

#include "../../../runtime/unit.h"

#endif
