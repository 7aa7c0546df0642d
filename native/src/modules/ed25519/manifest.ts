/** Ed25519: the pure form of RFC 8032. */
import { ANY_LENGTH, asPublic, type Value } from '../../../gen/manifest.ts';
import { combOf, curves } from '../../../gen/prime/curves.ts';
import { primeModule } from '../prime/family.ts';

const seed = { kind: 'seed', bytes: 32 };
const key: Value = { kind: 'key', bytes: 96, public: 32, fields: { publicKey: [64, 32] } };
const signature = asPublic({ kind: 'signature', bytes: 64 });
const publicKey = asPublic({ kind: 'publicKey', bytes: 32 });
const challenge = asPublic({ kind: 'challenge', bytes: 32 });
const none = asPublic(0);
/** These inputs are the output of `challenge`: the values that it hashed, and then their hash. */
const verifying = {
  inputs: { signature, publicKey, challenge },
  packedInputs: 'digest',
  output: none,
};
/** Two messages under one nonce would reveal the key. */
const message: Value = { bytes: ANY_LENGTH, isReadTwice: true };

const [HASHING, SIGNING] = [8192, 12288];

export default curves
  .filter(({ family }) => family === 'edwards')
  .map((curve) => {
    const { combs, teeth } = combOf(curve);
    const table = asPublic({ kind: 'table', bytes: combs * 2 ** (teeth - 1) * 128 });
    const module = primeModule(curve, {
      name: 'ed25519',
      units: ['portable', 'avx2', 'ifma', 'ifma_wide'],
      // biome-ignore format: one line for each operation
      operations: {
        keygen: { inputs: { secret: seed }, output: key, stack: SIGNING, takesAllItems: true },
        sign: { inputs: { secretKey: key }, data: { message }, output: signature, stack: SIGNING, takesAllItems: true },
        signWithSeed: { inputs: { seed }, data: { message }, output: signature, stack: SIGNING },
        signWithKeyPair: { inputs: { seed, publicKey }, data: { message }, output: signature, stack: SIGNING },
        toMontgomerySecret: { inputs: { seed }, output: 32, stack: HASHING },
        challenge: { inputs: { signature, publicKey }, data: { message: ANY_LENGTH }, output: asPublic(128), stack: HASHING },
        verify: verifying,
        verifyCofactorless: verifying,
        verifyMany: { ...verifying, takesAllItems: true },
        verifyPrepared: { ...verifying, data: { table } },
        check: { inputs: { publicKey }, output: none },
        prepare: { inputs: { publicKey }, output: table },
      },
    });
    return { ...module, samples: 'test/support/native/samples/ed25519.h' };
  });
