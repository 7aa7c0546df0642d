/** The generated source of the DSP kernels, by path. */
import { assemblyFile } from '../armv6m/routine.ts';
import { lookUp, scale, sum } from './linear.ts';
import { product, square } from './products.ts';

/** Every Cortex-M assembles the file, so it claims no more than the least of them has. */
const ARCHITECTURE = `.arch armv7e-m
#ifdef __clang__
  .object_arch armv6m
#else
  .object_arch armv6-m
#endif
  .eabi_attribute Tag_THUMB_ISA_use, 1`;

export const dspOutputs: Record<string, () => string> = {
  'native/asm/armv7em/field_dsp.S': () =>
    assemblyFile(
      'The field on the DSP instructions. kernel_dsp.h says how to call these.',
      [
        ...[false, true].flatMap((spares) => [
          product(false, spares),
          product(true, spares),
          square(spares),
        ]),
        ...[sum('add'), sum('sub'), scale('scale'), scale('scale_each'), lookUp()],
      ],
      ARCHITECTURE,
    ),
};
