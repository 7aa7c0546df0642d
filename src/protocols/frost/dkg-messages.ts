/** The framing of key generation messages, and its hash inputs. docs/formats.md defines their bytes. */
import { readInteger } from '../../runtime/arguments.ts';
import { readBytes } from '../../runtime/byte-arguments.ts';
import {
  areEqual,
  type Bytes,
  concatBytes,
  createView,
  getByteLength,
  isBytes,
} from '../../runtime/bytes.ts';
import type { ErrorCode } from '../../runtime/errors.ts';
import { readLabel } from '../../runtime/labels.ts';
import { ELEMENT_BYTES, encodeUint16 } from '../../schemes/group.ts';
import {
  encodeLabeled,
  type GroupSize,
  type Label,
  readGroupSize,
  rejectSender,
  type Suite,
} from './suite.ts';

/** The parameters that the participants agree on in advance. */
export interface Session extends GroupSize {
  readonly suite: Suite;
  /** The name with its length, then `threshold` and `count`. */
  readonly encoding: Uint8Array;
}

const checkNameLength = (length: number): number =>
  readInteger(length, 1, 1024, 'the length of options.session');

export function createSession(suite: Suite, options: Partial<Record<string, unknown>>): Session {
  const { threshold, count } = readGroupSize(options);
  const { session: label } = options;
  // An oversized name is rejected before it is copied or encoded.
  if (typeof label === 'string') checkNameLength(label.length);
  if (isBytes(label)) checkNameLength(getByteLength(label));
  const name = readLabel(label, 'options.session');
  const length = encodeUint16(checkNameLength(name.length));
  const encoding = concatBytes(length, name, encodeUint16(threshold), encodeUint16(count));
  return { suite, threshold, count, encoding };
}

/** An HPKE encapsulated key, an encrypted scalar and a tag. */
export const SEALED_SHARE_BYTES: number = ELEMENT_BYTES + 48;
const VERSION = 1;
const HEADER_BYTES = 4;

/** The ID in the header of each type of message, and the length of its body. */
const MESSAGE_TYPES = {
  announcement: { id: 1, getLength: ({ threshold }: Session) => (threshold + 3) * ELEMENT_BYTES },
  deal: { id: 2, getLength: ({ count }: Session) => (count - 1) * SEALED_SHARE_BYTES },
  confirmation: { id: 3, getLength: () => 64 },
};
export type MessageType = keyof typeof MESSAGE_TYPES;

/** Returns the header, followed by `fields`. */
export const encodeMessage = (type: MessageType, sender: number, ...fields: Uint8Array[]): Bytes =>
  concatBytes(Uint8Array.of(VERSION, MESSAGE_TYPES[type].id), encodeUint16(sender), ...fields);

/** Returns a hash input that is bound to `session`. */
export const bindToSession = (session: Session, label: Label, ...fields: Uint8Array[]): Bytes =>
  encodeLabeled(session.suite, label, session.encoding, ...fields);

export function rejectMessage(
  code: ErrorCode,
  type: MessageType,
  sender: number,
  reason: string,
): never {
  const name = `${type}s[${sender - 1}] from participant ${sender}`;
  return rejectSender(code, { identifier: sender, index: sender - 1 }, `${name} ${reason}`);
}

/**
 * Validates the length and the header of `message`, and returns a view of its body. It makes no copy,
 * because the deals of 1,000 participants total 80 MB, of which the recipient reads 80 KB.
 */
export function readBody(
  session: Session,
  type: MessageType,
  sender: number,
  message: unknown,
): Uint8Array {
  const bytes = readBytes(message, `${type}s`, sender - 1);
  const length = getByteLength(bytes);
  const expected = HEADER_BYTES + MESSAGE_TYPES[type].getLength(session);
  if (length !== expected) {
    const reason = `must be ${expected} bytes for this threshold and count, but is ${length} bytes`;
    rejectMessage('ERR_INVALID_ARGUMENT', type, sender, reason);
  }
  if (!areEqual(createView(bytes, 0, HEADER_BYTES), encodeMessage(type, sender))) {
    const reason = 'has the header of another sender, step or version';
    rejectMessage('ERR_INVALID_ARGUMENT', type, sender, reason);
  }
  return createView(bytes, HEADER_BYTES, length - HEADER_BYTES);
}
