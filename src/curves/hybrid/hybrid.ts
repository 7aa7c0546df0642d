/** The single, batch and asynchronous calls of a hybrid KEM. */
import { mapChunks } from '../../bindings/batch.ts';
import { runWithPendingLimit } from '../../bindings/pending-limit.ts';
import { runTask, runTaskAsync, runTasks, type Task } from '../../bindings/task.ts';
import type { AgeKeyFormat } from '../../encoding/age-keys.ts';
import * as native from '../../generated/mlkem.ts';
import { createKeyFunctions } from '../../keys/key-functions.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { type Peer, prepareKey, readCheckedPeer, readPeer } from '../../keys/prepared-key.ts';
import { readLiveKeyState, readSecretKeys } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readList } from '../../runtime/arguments.ts';
import { readBytes, readExactly } from '../../runtime/byte-arguments.ts';
import { type Bytes, copyBytes, getByteLength, splitBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import {
  createHybridKem,
  getCurveKey,
  getMlkemKey,
  type HybridParameters,
} from '../../schemes/hybrid-kem.ts';
import { KEM } from '../../schemes/kem.ts';
import {
  NO_RANDOM_ADVICE,
  type ProtocolCurve,
  type RawKeyPair,
  readAgreement,
} from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope, withScopeAsync } from '../../secret/scope.ts';
import { createHybridKeyScheme } from './keys.ts';
import type { Encapsulation, HybridKem } from './types.ts';

const SHARED_SECRET_BYTES = 32;

const createMlkemTable = (publicKey: Uint8Array): Bytes | null =>
  native.prepare.tryCall({ publicKey: getMlkemKey(publicKey) });

export function createHybrid<Kind extends string>(
  kind: Kind,
  curve: ProtocolCurve<string>,
  parameters: HybridParameters,
  age?: AgeKeyFormat,
): HybridKem<Kind> {
  const agreement = readAgreement(curve);
  const keys = createHybridKeyScheme(kind, agreement, age);
  const kem = createHybridKem(agreement, keys, parameters);

  function* encapsulate(
    scope: SecretScope,
    peer: Peer,
    seed: Uint8Array,
    isDeferred?: boolean,
  ): Task<Encapsulation | null> {
    if (getByteLength(peer.publicKey) !== keys.publicKeyLength) return null;
    const result = yield* kem.encapsulate(scope, peer, seed, isDeferred);
    return (
      result && { ciphertext: result.enc as Bytes, sharedSecret: copyBytes(result.sharedSecret) }
    );
  }

  function* decapsulate(
    scope: SecretScope,
    key: RawKeyPair,
    ciphertext: Uint8Array,
    isDeferred?: boolean,
  ): Task<Bytes | null> {
    if (getByteLength(ciphertext) !== kem.encLength) return null;
    const message = isDeferred ? copyBytes(ciphertext) : ciphertext;
    const sharedSecret = yield* kem.decapsulate(scope, key, message, isDeferred);
    return sharedSecret && copyBytes(sharedSecret);
  }

  const generateSeeds = (scope: SecretScope, count: number): Bytes =>
    scope.allocateRandom(count * kem.seedLength, NO_RANDOM_ADVICE);

  const startEncapsulation = (scope: SecretScope, publicKey: unknown, isDeferred?: boolean) =>
    encapsulate(
      scope,
      readCheckedPeer(keys, publicKey, 'publicKey'),
      generateSeeds(scope, 1),
      isDeferred,
    );

  const startDecapsulation = (
    scope: SecretScope,
    secretKey: unknown,
    ciphertext: unknown,
    isDeferred?: boolean,
  ) =>
    decapsulate(
      scope,
      readLiveKeyState(kind, secretKey),
      readExactly(ciphertext, kem.encLength, 'ciphertext'),
      isDeferred,
    );

  const checkEncapsulation = (result: Encapsulation | null): Encapsulation =>
    result ?? rejectPublicKey(keys, 'publicKey');

  const checkSecret = (sharedSecret: Bytes | null): Bytes =>
    sharedSecret ??
    fail(
      'ERR_INVALID_POINT',
      `ciphertext must end with a curve key, but its last 32 bytes are a key that ${agreement.keys.publicKeyDefects}`,
    );

  function createCurveTable(publicKey: Uint8Array): Uint8Array | null | undefined {
    const curveKey = getCurveKey(publicKey);
    if (!agreement.isUsablePeer(curveKey)) return null;
    return readPeer(agreement.keys.kind, curve.prepare(curveKey), 'publicKey').table;
  }

  const api: HybridKem<Kind> = {
    ...createKeyFunctions(keys),
    prepare: (publicKey) => prepareKey(keys, publicKey, createCurveTable, createMlkemTable),

    encapsulate: (publicKey) =>
      checkEncapsulation(withScope((scope) => runTask(startEncapsulation(scope, publicKey)))),

    decapsulate: (secretKey, ciphertext) =>
      checkSecret(withScope((scope) => runTask(startDecapsulation(scope, secretKey, ciphertext)))),

    encapsulateAsync: (publicKey) =>
      runWithPendingLimit(
        () => withScopeAsync((scope) => runTaskAsync(startEncapsulation(scope, publicKey, true))),
        checkEncapsulation,
      ),

    decapsulateAsync: (secretKey, ciphertext) =>
      runWithPendingLimit(
        () =>
          withScopeAsync((scope) =>
            runTaskAsync(startDecapsulation(scope, secretKey, ciphertext, true)),
          ),
        checkSecret,
      ),

    encapsulateMany(publicKeys) {
      const name = 'publicKeys';
      const list = readList(publicKeys, name, kem.encLength + SHARED_SECRET_BYTES);
      const peers = list.map((value, i) => readPeer(kind, value, name, i));
      for (const [i, peer] of peers.entries()) readBytes(peer.publicKey, name, i);
      return mapChunks(peers, (chunk) =>
        withScope((scope) => {
          const seeds = splitBytes(generateSeeds(scope, chunk.length), kem.seedLength);
          return runTasks(chunk.map((peer, i) => encapsulate(scope, peer, seeds[i] as Bytes)));
        }),
      );
    },

    decapsulateMany(secretKeyOrKeys, ciphertexts) {
      const list = readList(ciphertexts, 'ciphertexts', SHARED_SECRET_BYTES);
      const getKey = readSecretKeys(kind, secretKeyOrKeys, list.length);
      const checkedList = list.map((value, i) => readBytes(value, 'ciphertexts', i));
      return mapChunks(checkedList, (chunk, first) =>
        withScope((scope) =>
          runTasks(chunk.map((ciphertext, i) => decapsulate(scope, getKey(first + i), ciphertext))),
        ),
      );
    },
  };
  return freezeApi(KEM.attach(api, kem));
}
