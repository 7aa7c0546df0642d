/**
 * Hamburg's curve: key exchange and signatures. docs/formats.md defines their bytes.
 *
 * - The field uses Montgomery reduction, which needs no quotient for this prime. The addon has the
 *   paper's four 64-bit words and unreduced sums, in assembly where the CPU has ADX. With IFMA or
 *   AVX2, the four products of a step can run in parallel.
 * - Key generation and signing use five signed combs of five teeth, ten bits apart, in extensible
 *   Edwards coordinates. One exponentiation compresses the result.
 * - Key exchange runs the Montgomery ladder from tau^2. One exponentiation compresses the result
 *   with its sign, and a second tests the order of the peer's point.
 * - `verify` uses sparse digits over 32 multiples of B and 8 of Q, and checks R's sign with one
 *   Legendre symbol instead of decompressing R. `verifyPrepared` uses combs for both points, which
 *   leaves nine doublings. verify.h describes the ladder method of the paper's appendix.
 *
 * The paper prints the reciprocal of the decompressed y, which is (1 - tau^2) / (1 + tau^2). It also
 * omits the test for order 2q, which half of the decompressible points have.
 */
import { ANY_LENGTH, asPublic, type Value } from '../../../gen/manifest.ts';
import { combOf, curves } from '../../../gen/prime/curves.ts';
import { primeModule, SHALLOW } from '../prime/family.ts';

const key: Value = { kind: 'key', bytes: 96, public: 32, fields: { publicKey: [64, 32] } };
const tau = { kind: 'tau', bytes: 32 };
const signature = asPublic({ kind: 'signature', bytes: 64 });
const publicKey = asPublic({ kind: 'publicKey', bytes: 32 });
const digest = { kind: 'digest', bytes: 64 };
const none = asPublic(0);
const oneFlag = { flags: [0, 1] };

export default curves
  .filter(({ family }) => family === 'hamburg')
  .map((curve) => {
    const prepared = asPublic({ kind: 'prepared', bytes: 32 + combOf(curve).combs * 16 * 4 * 32 });
    return primeModule(curve, {
      name: 'hamburg',
      constants: { FOR_SIGNING: 1, BY_LADDER: 1 },
      units: ['portable', 'adx', 'avx2', 'ifma'],
      // biome-ignore format: one line for each operation
      operations: {
        keygen: { inputs: { secret: { kind: 'seed', bytes: 32 } }, option: oneFlag, output: key },
        multiply: { inputs: { scalar: { kind: 'scalar', bytes: 32 }, point: tau }, output: tau },
        check: { inputs: { publicKey }, output: none },
        ecdh: { inputs: { secretKey: key, peer: tau }, output: ANY_LENGTH },
        sign: { inputs: { secretKey: key, digest }, data: { entropy: ANY_LENGTH }, output: signature },
        digest: { data: { message: ANY_LENGTH }, output: digest, stack: SHALLOW },
        verify: { inputs: { signature, publicKey, digest: asPublic(digest) }, option: oneFlag, output: none },
        prepare: { inputs: { publicKey }, output: prepared },
        verifyPrepared: { inputs: { signature, table: prepared, digest: asPublic(digest) }, output: none },
      },
    });
  });
