/**
 * The NIST curves and Curve13318. The algorithms are in native/src/group/weierstrass.
 *
 * Variable base:
 * - Jacobian formulas with odd signed 5-bit digits (jacobian_window.h) serve NIST batches,
 *   WebAssembly, `portable` and `neon`, P-256 with ADX, and P-384 and P-521 on `avx2`.
 * - The complete formulas of Renes, Costello and Batina (window.h) serve Curve13318 and the other
 *   single calls on x86-64, where their products run four at a time. Schwabe and Sprenkels's slides
 *   read 51 windows, which loses the last carry for about half of all scalars. This code starts
 *   from a 52nd window, which holds that carry and bit 255.
 *
 * Key generation builds its tables at first use:
 * - WebAssembly, and P-256 with ADX, use one affine table for each digit (base_windows.h). For P-256
 *   the tables take 52 KiB and 86 KiB respectively. The ADX kernel is used only on Linux.
 * - Other calls use complete formulas and 11 signed combs of 6 teeth, in 44 KiB for P-256.
 *
 * The Edwards route (isogenous_edwards.h) uses inverted coordinates, which cannot represent the
 * identity, so it reads an odd multiplier in odd digits. Every curve uses the twisted form: the
 * plain form saves one product in each formula, but does not exist for P-224.
 */
import { curves, hasNistAdxKernel } from '../../../gen/prime/curves.ts';
import { primeModule } from '../prime/family.ts';

const constants = { EDWARDS_ROUTE: 1 };

export default curves
  .filter(({ family }) => family === 'nist' || family === 'weierstrass')
  .map((curve) => {
    const { bytes } = curve;
    const isNist = curve.family === 'nist';
    const scalar = { kind: 'scalar', bytes };
    const point = { kind: 'point', bytes: 2 * bytes };
    const peer = { kind: 'peer', bytes: +isNist + 2 * bytes };
    // In lanes, the table of multiples alone has 51 elements.
    const stack = `4096 + (WAYS == 1 ? ${448 * bytes} : 100 * sizeof(fp))`;
    const decompress = {
      inputs: { encoding: { kind: 'compressed', bytes: 1 + bytes } },
      output: point,
    };
    const route = isNist ? [0, constants.EDWARDS_ROUTE] : [0];
    return primeModule(curve, {
      name: 'weierstrass',
      constants,
      units: [
        ...['portable', 'avx2', 'ifma'],
        ...(isNist ? ['avx2_lanes', 'ifma_lanes'] : []),
        ...(hasNistAdxKernel(curve) ? ['adx'] : []),
      ],
      operations: {
        publicKey: { inputs: { secret: scalar }, output: point },
        multiply: { inputs: { scalar, point }, option: { route }, output: point },
        ecdh: {
          inputs: { secretKey: scalar, peer },
          output: bytes,
          stack,
          ...(isNist && { lanes: 'BREAK_EVEN' }),
        },
        check: { inputs: { point }, output: 0, stack, ...(isNist && { lanes: 'BREAK_EVEN' }) },
        ...(isNist && { decompress }),
      },
    });
  });
