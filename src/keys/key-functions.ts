/** Making and importing keys, on every curve. */
import { mapChunks, runBatch } from '../bindings/batch.ts';
import { checkNotExportedKey } from '../encoding/key-detection.ts';
import type { KeyInput } from '../encoding/key-input.ts';
import { withDecodedKeyText } from '../encoding/key-text.ts';
import { checkCount, MAX_ITEMS, readInteger, readList } from '../runtime/arguments.ts';
import { checkNotBlank } from '../runtime/blank.ts';
import {
  type Bytes,
  copyBounded,
  EMPTY_BYTES,
  getByteLength,
  splitBytes,
} from '../runtime/bytes.ts';
import { fail, formatName } from '../runtime/errors.ts';
import { withRandomBytes } from '../runtime/random.ts';
import { SecretScope } from '../secret/scope.ts';
import { type KeyScheme, readSeed } from './key-scheme.ts';
import type { PublicKey } from './public-key-types.ts';
import { createPublicKeyFunctions, type PublicKeyFunctions } from './public-keys.ts';
import { createSecretKey, type KeyState, readLiveKeyState, type SecretKey } from './secret-key.ts';

export interface KeyPair<Kind extends string> {
  readonly secretKey: SecretKey<Kind>;
  readonly publicKey: Bytes & PublicKey<Kind>;
}

export interface KeyFunctions<Kind extends string> extends PublicKeyFunctions<Kind> {
  /**
   * The key pair of a seed or secret in the curve's form, or of a random one. A seed that is all
   * zeros, all 0xff or an exported key throws `ERR_INVALID_KEY`.
   *
   * @param seed - The seed or secret, in the curve's form. It is random by default.
   * @returns The key pair.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a seed that is blank, out of range or an exported key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const { secretKey, publicKey } = schnorr.keygen();
   * console.log(secretKey, publicKey.length); // SecretKey(schnorr) 32
   * ```
   */
  keygen(seed?: Uint8Array): KeyPair<Kind>;
  /**
   * That many fresh key pairs, or one for each seed.
   *
   * @param countOrSeeds - The number of random key pairs, or an array of seeds.
   * @returns The key pairs, in order.
   * @throws As `keygen` does.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.keygenMany(100).length); // 100
   * ```
   */
  keygenMany(countOrSeeds: number | readonly Uint8Array[]): KeyPair<Kind>[];
  /**
   * The key pair that `secretKey.export()` wrote, as a string or a file's bytes. Ignores case and
   * surrounding white space.
   *
   * @param value - The key, in one of the formats above.
   * @returns The key pair.
   * @throws `ERR_INVALID_KEY` if `value` is malformed, or is a key of another kind.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * const stored = schnorr.keygen().secretKey.export();
   * console.log(schnorr.importKey(stored).secretKey.kind); // schnorr
   * ```
   */
  importKey(value: KeyInput): KeyPair<Kind>;
  /**
   * A copy of the public key that a secret key holds.
   *
   * @param secretKey - A secret key of this kind.
   * @returns The public key.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.getPublicKey(ecdh.keygen().secretKey).length); // 32
   * ```
   */
  getPublicKey(secretKey: SecretKey<Kind>): Bytes & PublicKey<Kind>;
}

/**
 * Returns a key pair for each seed, or undefined where the seed is out of range. Each seed is read
 * once, into its key's memory. `getName` is omitted only for stored seeds, which may be blank.
 */
function createKeyPairs<Kind extends string>(
  scheme: KeyScheme<Kind>,
  seeds: readonly Uint8Array[],
  getName?: (index: number) => string,
): (KeyPair<Kind> | undefined)[] {
  const { keygen, publicKeyPrefix: prefix = EMPTY_BYTES, publicKeyLength } = scheme;
  const keys: KeyState[] = [];
  try {
    const calls = seeds.map((source, i) => {
      const [scope, seedLength] = [new SecretScope(), getByteLength(source)];
      const memory = scope.allocate(seedLength + prefix.length + keygen.shape.outputLength);
      const seed = memory.subarray(0, seedLength);
      const output = memory.subarray(seedLength + prefix.length);
      const isOutputPublic = output.length === publicKeyLength;
      const publicKey = isOutputPublic ? output : memory.subarray(memory.length - publicKeyLength);
      keys.push({ scope, scheme, seed, secret: scheme.isSeedKey ? seed : output, publicKey });
      copyBounded(memory, 0, seedLength, source);
      if (prefix.length) publicKey.set(prefix);
      if (getName) checkNotBlank(seed, () => getName(i), scheme.seedRange);
      return keygen.createCall({ secret: seed, flags: scheme.keygenFlags }, output);
    });
    const outputs = runBatch(calls);
    return (scheme.completeKeys?.(keys) ?? keys).map((key, i) => {
      if (!outputs[i]) return void key.scope.wipe();
      return { secretKey: createSecretKey<Kind>(key), publicKey: new Uint8Array(key.publicKey) };
    });
  } catch (error) {
    for (const { scope } of keys) scope.wipe();
    throw error;
  }
}

const rejectSeed = (scheme: KeyScheme, name: string): never =>
  fail('ERR_INVALID_KEY', `${name} must be ${scheme.seedRange}, but is not`);

/** `count` is at most `CHUNK_SIZE`. */
export function generateKeyPairs<Kind extends string>(
  scheme: KeyScheme<Kind>,
  count: number,
): KeyPair<Kind>[] {
  const { seedLength } = scheme;
  return withRandomBytes(count * seedLength, (random) => {
    const seeds = count > 1 ? splitBytes(random, seedLength) : [random];
    if (scheme.maskSeed) seeds.forEach(scheme.maskSeed);
    return createKeyPairs(scheme, seeds, () => 'a fresh seed');
  }).map((pair) => pair ?? (generateKeyPairs(scheme, 1)[0] as KeyPair<Kind>));
}

/** Validates a caller's seed. An exported key is reported as that, whatever its length. */
function readNewSeed(scheme: KeyScheme, value: unknown, name: string, index?: number): Uint8Array {
  checkNotExportedKey(value, name, index, scheme.seedLength);
  return readSeed(scheme, value, index === undefined ? name : `${name}[${index}]`);
}

export function createKeyFunctions<Kind extends string>(
  scheme: KeyScheme<Kind>,
): KeyFunctions<Kind> {
  const { kind, seedName } = scheme;
  const storedName = `the stored ${seedName}`;
  const createKeyPair = (seed: Uint8Array): KeyPair<Kind> =>
    createKeyPairs(scheme, [readSeed(scheme, seed, storedName)])[0] ??
    rejectSeed(scheme, storedName);
  const importText = (value: unknown): KeyPair<Kind> =>
    withDecodedKeyText(scheme, 'secret', scheme.seedLength, value, createKeyPair);
  return {
    ...createPublicKeyFunctions(scheme, createKeyPair),

    keygen: (seed) =>
      (seed === undefined
        ? generateKeyPairs(scheme, 1)
        : createKeyPairs(scheme, [readNewSeed(scheme, seed, seedName)], () => seedName))[0] ??
      rejectSeed(scheme, seedName),

    keygenMany(countOrSeeds) {
      if (typeof countOrSeeds === 'number') {
        checkCount(countOrSeeds, 'count', scheme.expandedKeyLength);
        const count = readInteger(countOrSeeds, 0, MAX_ITEMS, 'count');
        return mapChunks(new Array(count), (chunk) => generateKeyPairs(scheme, chunk.length));
      }
      const list = readList(countOrSeeds, 'seeds', scheme.expandedKeyLength);
      const seeds = list.map((seed, i) => readNewSeed(scheme, seed, 'seeds', i));
      return mapChunks(seeds, (chunk, first) => {
        const getName = (i: number): string => formatName('seeds', first + i);
        const pairs = createKeyPairs(scheme, chunk, getName);
        return pairs.map((pair, i) => pair ?? rejectSeed(scheme, getName(i)));
      });
    },

    importKey: (value) =>
      scheme.age?.decode('secret', value, createKeyPair) ??
      scheme.standard?.importKey(value, createKeyPair, importText) ??
      importText(value),

    getPublicKey: (secretKey) => new Uint8Array(readLiveKeyState(kind, secretKey).publicKey),
  };
}
