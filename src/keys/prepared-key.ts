/** Public keys as arguments: bare bytes, or prepared with tables. */
import { rejectKind } from '../encoding/key-kind.ts';
import { freezeApi } from '../runtime/api.ts';
import { readOneOrEach } from '../runtime/arguments.ts';
import { readBytes, readCopy } from '../runtime/byte-arguments.ts';
import { type Bytes, copyBytes, isBytes } from '../runtime/bytes.ts';
import { formatName } from '../runtime/errors.ts';
import { INTERNAL, Opaque, OpaqueType } from '../secret/opaque.ts';
import { type KeyScheme, readPublicKey, rejectPublicKey } from './key-scheme.ts';

/** A public key, and its tables if it was prepared and has any. */
export interface Peer {
  readonly publicKey: Uint8Array;
  readonly table?: Uint8Array | undefined;
  /** A hybrid key's expanded matrix. Its `table` is the curve's. */
  readonly mlkemTable?: Uint8Array | undefined;
}

interface Prepared extends Peer {
  /** The kind of the matching secret keys. */
  readonly kind: string;
}

const PREPARED = new OpaqueType<Prepared>('PreparedKey', 2, 'prepare', 'store its toBytes()');

/** A public key with tables, which make a verification or an exchange two to four times as fast. */
export class PreparedKey extends Opaque {
  /** Throws `ERR_INVALID_ARGUMENT`: store `toBytes()`, and prepare it again. */
  declare readonly toJSON: () => never;

  /**
   * The public key.
   *
   * @returns A copy of the bytes.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * console.log(ecdh.prepare(ecdh.keygen().publicKey).toBytes().length); // 32
   * ```
   */
  toBytes(): Bytes {
    return copyBytes(PREPARED.read(this).publicKey);
  }
}
freezeApi(PreparedKey);

type TableFactory = (publicKey: Uint8Array) => Uint8Array | null | undefined;

/** Each function returns null for an invalid key, and undefined for a valid one without tables. */
export function prepareKey(
  scheme: KeyScheme,
  value: unknown,
  createTable: TableFactory,
  createMlkemTable?: TableFactory,
): PreparedKey {
  const publicKey = readCopy(
    readPublicKey(scheme, value, 'publicKey'),
    scheme.publicKeyLength,
    'publicKey',
  );
  const [table, mlkemTable] = [createTable(publicKey), createMlkemTable?.(publicKey)];
  if (table === null || mlkemTable === null) return rejectPublicKey(scheme, 'publicKey');
  return new PreparedKey(INTERNAL, PREPARED, { kind: scheme.kind, publicKey, table, mlkemTable });
}

/** A prepared key must be of `kind`. Any other value becomes `publicKey`, which the caller checks. */
export function readPeer(kind: string, value: unknown, name: string, index?: number): Peer {
  const prepared = isBytes(value) ? undefined : PREPARED.find(value);
  if (!prepared) return { publicKey: value as Uint8Array, table: undefined };
  if (prepared.kind === kind) return prepared;
  return rejectKind(formatName(name, index), 'a key', kind, prepared.kind);
}

/** `readPeer`, and then the checks of type and length. */
export function readCheckedPeer(scheme: KeyScheme, value: unknown, name: string): Peer {
  const peer = readPeer(scheme.kind, value, name);
  readPublicKey(scheme, peer.publicKey, name);
  return peer;
}

/** Reads one public key for all `count` items, or one for each. It checks types, but not lengths. */
export const readPeers = (kind: string, value: unknown, count: number): ((index: number) => Peer) =>
  readOneOrEach(
    value,
    count,
    'publicKeyOrKeys',
    (item, name, index) => readPeer(kind, item, name, index),
    (peer, name, index) => readBytes(peer.publicKey, name, index) && peer,
  );
