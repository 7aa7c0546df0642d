/** Key agreement on any curve, with one driver each for single, batch and asynchronous calls. */
import { mapChunks, runBatch } from '../bindings/batch.ts';
import type { Call } from '../bindings/call.ts';
import { runAsync } from '../bindings/queue.ts';
import { runCall } from '../bindings/run.ts';
import {
  isPublicKeyLength,
  type KeyScheme,
  readPublicKey,
  rejectPublicKey,
} from '../keys/key-scheme.ts';
import { type Peer, readPeer } from '../keys/prepared-key.ts';
import { getLiveKey, readSecretKey, readSecretKeys } from '../keys/secret-key.ts';
import { readList } from '../runtime/arguments.ts';
import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, getByteLength } from '../runtime/bytes.ts';

export interface KeyAgreement {
  readonly keys: KeyScheme;
  readonly sharedSecretLength: number;
  /** The call is invalid if `peer` is. Without `output`, it returns a new array. */
  createCall(secretKey: Uint8Array, peer: Peer, output?: Uint8Array): Call;
}

const decompressPeer = (keys: KeyScheme, peer: Peer): Peer =>
  keys.decompress ? { publicKey: keys.decompress(peer.publicKey) } : peer;

/** Returns the checked arguments of a single exchange. */
export function readExchange(
  keys: KeyScheme,
  secretKey: unknown,
  peerPublicKey: unknown,
): [secretKey: Uint8Array, peer: Peer] {
  const key = readSecretKey(keys.kind, secretKey, 'secretKey');
  const peer = readPeer(keys.kind, peerPublicKey, 'peerPublicKey');
  const secret = getLiveKey(key, 'secretKey');
  readPublicKey(keys, peer.publicKey, 'peerPublicKey');
  return [secret, decompressPeer(keys, peer)];
}

function createExchangeCall(agreement: KeyAgreement, secretKey: unknown, peerKey: unknown): Call {
  const [secret, peer] = readExchange(agreement.keys, secretKey, peerKey);
  return agreement.createCall(secret, peer);
}

export const exchangeOne = (agreement: KeyAgreement, secretKey: unknown, peer: unknown): Bytes =>
  runCall(createExchangeCall(agreement, secretKey, peer)) ??
  rejectPublicKey(agreement.keys, 'peerPublicKey');

/** Resolves to null for an invalid peer. */
export const exchangeAsync = (
  agreement: KeyAgreement,
  secretKey: unknown,
  peer: unknown,
): Promise<Bytes | null> => runAsync(createExchangeCall(agreement, secretKey, peer));

/** Returns null for a peer that is invalid or has the wrong length. */
export function exchangeMany(
  agreement: KeyAgreement,
  secretKeyOrKeys: unknown,
  peerPublicKeys: unknown,
): (Bytes | null)[] {
  const { keys, sharedSecretLength } = agreement;
  const name = 'peerPublicKeys';
  const list = readList(peerPublicKeys, name, sharedSecretLength);
  const peers = list.map((peer, i) => readPeer(keys.kind, peer, name, i));
  const getKey = readSecretKeys(keys.kind, secretKeyOrKeys, peers.length);
  for (let i = 0; i < peers.length; i++) readBytes(peers[i]?.publicKey, name, i);
  return mapChunks(peers, (chunk, first) =>
    runBatch(
      chunk.map((peer, i) =>
        isPublicKeyLength(keys, getByteLength(peer.publicKey))
          ? agreement.createCall(getKey(first + i).secret, decompressPeer(keys, peer))
          : undefined,
      ),
    ),
  );
}
