/**
 * X25519, X448 and Nath's curves: the function of RFC 7748.
 *
 * Key generation uses a signed comb on the equivalent Edwards curve, whose table is built at first
 * use, where Nath's thesis uses the ladder. A prepared X25519 key holds the combs of 8 times its
 * Edwards point, because a clamped scalar is a multiple of 8.
 */
import { asPublic } from '../../../gen/manifest.ts';
import { curves } from '../../../gen/prime/curves.ts';
import { primeModule } from '../prime/family.ts';

/** The combs of a point: see group/edwards/comb.h. */
const table = asPublic({ kind: 'table', bytes: 64 * 128 });

export default curves
  .filter(({ family }) => family === 'montgomery')
  .map((curve) => {
    const { bytes } = curve;
    const scalar = { kind: 'scalar', bytes };
    const u = { kind: 'u', bytes };
    const prepares = curve.name === 'x25519';
    return primeModule(curve, {
      name: 'montgomery',
      units: ['portable', 'adx', 'avx2', 'avx2_lanes', 'ifma', 'ifma_lanes'],
      operations: {
        publicKey: { inputs: { secret: scalar }, output: bytes },
        multiply: { inputs: { secretKey: scalar, peer: u }, output: bytes, lanes: 'BREAK_EVEN' },
        ...(prepares && {
          precompute: { inputs: { publicKey: asPublic({ kind: 'point', bytes }) }, output: table },
          multiplyPrepared: {
            inputs: { secretKey: scalar, peer: asPublic(u) },
            data: { table },
            output: bytes,
          },
        }),
      },
    });
  });
