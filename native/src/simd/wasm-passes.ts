/** The linker flag for a module that uses wasm.h's `pin` or `mul16_q15`. */
export const Q15_PRESERVING_PASSES: string = `-sBINARYEN_EXTRA_PASSES=${[
  // These move a product's terms past the points where the kernel pins them.
  ...['simplify-locals', 'simplify-locals-nostructure'],
  // This shares the copies that mul16_q15 makes.
  'local-cse',
].map((pass) => `--skip-pass=${pass}`)}`;
