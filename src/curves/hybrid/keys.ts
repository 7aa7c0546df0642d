/** The keys of a hybrid KEM. A seed gives both ML-KEM's key pair and the curve's. */
import { assertValid } from '../../bindings/run.ts';
import { runTasks, type Task } from '../../bindings/task.ts';
import type { AgeKeyFormat } from '../../encoding/age-keys.ts';
import * as native from '../../generated/mlkem.ts';
import type { KeyMaterial, KeyScheme } from '../../keys/key-scheme.ts';
import { copySecret } from '../../runtime/bytes.ts';
import { getCurveKey, getMlkemKey } from '../../schemes/hybrid-kem.ts';
import { expandSeed, type ProtocolAgreement } from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';

const SEED_BYTES = 32;

/** `key.secret` holds the output of `expandSeed`, which is wiped. `scope` is for temporary secrets. */
function* completeKey<Key extends KeyMaterial>(
  scope: SecretScope,
  curveKeys: KeyScheme,
  key: Key,
): Task<Key> {
  const seeds = key.secret;
  const curveKey = yield* expandSeed(scope, curveKeys, native.getSeedsCurveSeed(seeds));
  // The matrix seed becomes public here: it is part of the public key.
  const mlkemKey = assertValid(yield native.keygen.createCall({ seeds }));
  const mlkemSecret = scope.adopt(native.getKeySecret(mlkemKey));
  const secret = key.scope.allocate(mlkemSecret.length + curveKey.secret.length);
  copySecret(secret, mlkemSecret);
  copySecret(secret, curveKey.secret, mlkemSecret.length);
  const publicKey = native.getKeyPublicKey(mlkemKey);
  publicKey.set(curveKey.publicKey, native.MLKEM_KEY_BYTES);
  seeds.fill(0);
  return { ...key, secret, publicKey, mlkemTable: native.getKeyTable(mlkemKey) };
}

export const createHybridKeyScheme = <Kind extends string>(
  kind: Kind,
  agreement: ProtocolAgreement,
  age: AgeKeyFormat | undefined,
): KeyScheme<Kind> => ({
  kind,
  age,
  shake: agreement.keys.shake,
  seedLength: SEED_BYTES,
  seedName: 'seed',
  seedRange: 'random',
  keygen: native.expandSeed,
  expandedKeyLength:
    native.keygen.shape.outputLength + native.MLKEM_KEY_BYTES + native.MLKEM_SECRET_BYTES,
  completeKeys: (keys) =>
    withScope((scope) => runTasks(keys.map((key) => completeKey(scope, agreement.keys, key)))),
  publicKeyLength: native.MLKEM_KEY_BYTES + native.CURVE_BYTES,
  isPublicKey: (publicKey) =>
    !!native.checkPublicKey.tryCall({ publicKey: getMlkemKey(publicKey) }) &&
    agreement.isUsablePeer(getCurveKey(publicKey)),
  publicKeyDefects: `has an ML-KEM coefficient of 3329 or more, or a curve key that ${agreement.keys.publicKeyDefects}`,
});
