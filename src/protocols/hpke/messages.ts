/** Single-shot messages, which are `enc` followed by a ciphertext. */

import { mapChunks } from '../../bindings/batch.ts';
import { runWithPendingLimit } from '../../bindings/pending-limit.ts';
import { assertValid } from '../../bindings/run.ts';
import { runTask, runTaskAsync, runTasks, type Task } from '../../bindings/task.ts';
import { describeKindByLength } from '../../encoding/key-kind.ts';
import * as native from '../../generated/hpke.ts';
import { readPublicKey, rejectPublicKey } from '../../keys/key-scheme.ts';
import { type Peer, readCheckedPeer, readPeers } from '../../keys/prepared-key.ts';
import { readLiveKeyState, readSecretKeys } from '../../keys/secret-key.ts';
import { MAX_OUTPUT_BYTES, readList } from '../../runtime/arguments.ts';
import { readTextLength } from '../../runtime/byte-arguments.ts';
import {
  type Bytes,
  copyBounded,
  copyBytes,
  createView,
  EMPTY_BYTES,
  getByteLength,
  isBytes,
  rejectGrowth,
  splitBytes,
  withAllocationCheck,
} from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import type { Kem } from '../../schemes/kem.ts';
import { NO_RANDOM_ADVICE, type RawKeyPair } from '../../schemes/protocol-agreement.ts';
import { MAX_CELL_BYTES } from '../../secret/allocator.ts';
import { type SecretScope, withScope, withScopeAsync } from '../../secret/scope.ts';
import { rejectMessage } from '../errors.ts';
import {
  bindSettings,
  createSetupCall,
  readSettings,
  SEAL_OPTIONS,
  type Settings,
  type Suite,
} from './settings.ts';

/** Its result is null if the key is invalid or the message cannot be decrypted. */
type MessageTask = Task<Bytes | null>;
type Results = (Bytes | null)[];

/** What sealing and opening differ in. `Key` is a key that has been read and checked. */
export interface Direction<Key> {
  /** The parameter names of one text and of a list. */
  readonly names: readonly [text: string, texts: string];
  /** How much longer than its plaintext a text is. */
  readonly overhead: number;
  /** The number of random bytes that each task takes. */
  readonly seedLength: number;
  readKey(value: unknown): Key;
  /** Reads one key for all `count` items, or one each. */
  readKeys(value: unknown, count: number): (index: number) => Key;
  /** With `isDeferred`, the task copies `text` in its first step, as the caller may then change it. */
  createTask(
    settings: Settings,
    text: Uint8Array,
    key: Key,
    seed: Uint8Array,
    isDeferred?: boolean,
  ): MessageTask;
  /** Throws the error for a null result. */
  reject(): never;
}

export const createSealing = (kem: Kem): Direction<Peer> => ({
  names: ['plaintext', 'plaintexts'],
  overhead: 0,
  seedLength: kem.seedLength,
  readKey: (value) => readCheckedPeer(kem.keys, value, 'publicKey'),
  readKeys(value, count) {
    // One key of the other kind for the whole batch is a mistake, and not an invalid item.
    if (isBytes(value) && describeKindByLength(kem.keys.kind, getByteLength(value))) {
      readPublicKey(kem.keys, value, 'publicKeyOrKeys');
    }
    return readPeers(kem.keys.kind, value, count);
  },
  *createTask(settings, text, peer, seed, isDeferred) {
    if (getByteLength(peer.publicKey) !== kem.keys.publicKeyLength) return null;
    const textLength = getByteLength(text);
    const length = kem.encLength + textLength + native.TAG_BYTES;
    const sealed = withAllocationCheck(length, () => new Uint8Array(length));
    // A long copy goes into the result and is encrypted in place, which saves an allocation.
    const isInPlace = isDeferred && textLength > MAX_CELL_BYTES;
    let plaintext = text;
    if (isInPlace) {
      plaintext = settings.scope.adopt(sealed.subarray(kem.encLength, kem.encLength + textLength));
      copyBounded(plaintext, 0, textLength, text);
    } else if (isDeferred) plaintext = settings.scope.copy(text, textLength);

    const encapsulation = yield* kem.encapsulate(settings.scope, peer, seed, isDeferred);
    if (!encapsulation) return null;
    const context = assertValid(yield createSetupCall(settings, encapsulation.sharedSecret));
    sealed.set(encapsulation.enc);
    const args = { cipher: native.getContextCipher(context), aad: settings.aad, plaintext };
    if (!(yield native.seal.createCall(args, sealed.subarray(kem.encLength)))) rejectGrowth();
    if (isInPlace) settings.scope.release(plaintext);
    return sealed;
  },
  reject: () => rejectPublicKey(kem.keys, 'publicKey'),
});

export const createOpening = (kem: Kem): Direction<RawKeyPair> => ({
  names: ['sealed', 'sealed'],
  overhead: kem.encLength + native.TAG_BYTES,
  seedLength: 0,
  readKey: (value) => readLiveKeyState(kem.keys.kind, value),
  readKeys: (value, count) => readSecretKeys(kem.keys.kind, value, count),
  *createTask(settings, text, key, _seed, isDeferred) {
    // A long ciphertext is not worth the time that a scope takes to wipe it.
    const isLong = getByteLength(text) > MAX_CELL_BYTES;
    const sealed = isDeferred ? (isLong ? copyBytes(text) : settings.scope.copy(text)) : text;
    const length = getByteLength(sealed) - kem.encLength - native.TAG_BYTES;
    const sharedSecret =
      length >= 0 && (yield* kem.decapsulate(settings.scope, key, sealed, isDeferred));
    if (!sharedSecret) return null;
    const context = assertValid(yield createSetupCall(settings, sharedSecret));
    const ciphertext = createView(sealed, kem.encLength, length + native.TAG_BYTES);
    const args = { cipher: native.getContextCipher(context), aad: settings.aad, ciphertext };
    return yield native.open.createCall(args, length);
  },
  reject: rejectMessage,
});

interface Driver {
  runOne(text: Uint8Array, key: unknown, options?: unknown): Bytes;
  runAsync(text: Uint8Array, key: unknown, options?: unknown): Promise<Bytes>;
  runMany(texts: unknown, keyOrKeys: unknown, options?: unknown): Results;
}

export function createDriver<Key>(suite: Suite, direction: Direction<Key>): Driver {
  const { names, overhead, seedLength, createTask, reject } = direction;
  const generateSeeds = (scope: SecretScope, count: number): Uint8Array =>
    seedLength ? scope.allocateRandom(count * seedLength, NO_RANDOM_ADVICE) : EMPTY_BYTES;

  /** `isDeferred` copies `text` for an asynchronous call. */
  function start(
    settings: Settings,
    text: Uint8Array,
    key: unknown,
    isDeferred: boolean,
  ): MessageTask {
    const { scope } = settings;
    const checkedKey = direction.readKey(key);
    readTextLength(text, overhead, names[0]);
    return createTask(settings, text, checkedKey, generateSeeds(scope, 1), isDeferred);
  }

  function runList(settings: Settings, list: unknown, keyOrKeys: unknown): Results {
    const texts = readList(list, names[1]) as Uint8Array[];
    const getKey = direction.readKeys(keyOrKeys, texts.length);
    const lengths = texts.map((text, i) => readTextLength(text, overhead, names[1], i));
    const total = lengths.reduce((sum, length) => sum + Math.max(0, length - overhead), 0);
    if (total > MAX_OUTPUT_BYTES) {
      const actual = `${total} bytes: split them into several calls`;
      rejectArgument(names[1], 'at most 1 GiB of plaintext together', actual);
    }
    return mapChunks(texts, (chunk, first) =>
      withScope((scope) => {
        const chunkSettings = { ...settings, scope };
        const seeds = seedLength ? splitBytes(generateSeeds(scope, chunk.length), seedLength) : [];
        return runTasks(
          chunk.map((text, i) =>
            createTask(chunkSettings, text, getKey(first + i), seeds[i] ?? EMPTY_BYTES),
          ),
        );
      }),
    );
  }

  return {
    runOne: bindSettings(
      suite,
      SEAL_OPTIONS,
      (settings, text: Uint8Array, key) => runTask(start(settings, text, key, false)) ?? reject(),
    ),
    runMany: bindSettings(suite, SEAL_OPTIONS, runList),
    runAsync: (text, key, options) =>
      runWithPendingLimit(() =>
        withScopeAsync(async (scope) => {
          const task = start(readSettings(scope, suite, options, SEAL_OPTIONS), text, key, true);
          return (await runTaskAsync(task, native.nativeModule)) ?? reject();
        }),
      ),
  };
}
