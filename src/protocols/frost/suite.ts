/** A ciphersuite of RFC 9591, and the limits and errors that signing and key generation share. */
import type { TextFormat } from '../../encoding/key-text.ts';
import { readInteger } from '../../runtime/arguments.ts';
import { type Bytes, concatBytes } from '../../runtime/bytes.ts';
import { Curve9767Error, type ErrorCode } from '../../runtime/errors.ts';
import { encodeUtf8 } from '../../runtime/labels.ts';
import type { Group } from '../../schemes/group.ts';

export const MAX_PARTICIPANTS = 1000;

export interface Suite {
  readonly group: Group;
  /** The RFC's `contextString`. */
  readonly context: string;
  /** The prefix of the input of H2, which is that of the single-signer scheme. */
  readonly challengePrefix: string;
  /** The text format of shares and groups. */
  readonly format: TextFormat;
  /** Validates the caller's `message`, and returns the bytes that the signature covers. */
  encodeMessage(message: unknown): Uint8Array;
  /** The same for a digest. It reads `options`, whose getters are the caller's code, first. */
  encodeDigest(digest: unknown, options: unknown): Uint8Array;
}

/** The domain separators of H1 to H5 of the RFC, then those of key generation. */
export type Label = 'rho' | 'chal' | 'nonce' | 'msg' | 'com' | 'dkg' | 'seen' | 'share';

/** Returns the input of a hash: the prefix for `label`, then `fields`. */
export function encodeLabeled(suite: Suite, label: Label, ...fields: Uint8Array[]): Bytes {
  const prefix = label === 'chal' ? suite.challengePrefix : suite.context + label;
  return concatBytes(encodeUtf8(prefix, 'label'), ...fields);
}

/** The sender of a message, and the index of that message in the caller's list. */
export interface Sender {
  readonly identifier: number;
  readonly index: number;
}

/** Throws an error whose `participant` and `index` identify `sender`. */
export function rejectSender(code: ErrorCode, sender: Sender, message: string): never {
  const { identifier: participant, index } = sender;
  throw Object.assign(new Curve9767Error(code, message), { participant, index });
}

export interface GroupSize {
  /** The minimum number of signers, from 2 to `count`. */
  readonly threshold: number;
  /** The number of shares, at most 1,000. */
  readonly count: number;
}

export function readGroupSize(options: { threshold?: unknown; count?: unknown }): GroupSize {
  const count = readInteger(options.count, 2, MAX_PARTICIPANTS, 'options.count');
  return { threshold: readInteger(options.threshold, 2, count, 'options.threshold'), count };
}
