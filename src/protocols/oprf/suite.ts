/** A ciphersuite and mode of RFC 9497, and the encoding of its transcripts. */
import { type Bytes, concatBytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { encodeUtf8 } from '../../runtime/labels.ts';
import { encodeUint16, type Group } from '../../schemes/group.ts';
import type { SecretScope } from '../../secret/scope.ts';

export const MODES = ['oprf', 'voprf', 'poprf'] as const;
export type Mode = (typeof MODES)[number];

export type ByteList = readonly Uint8Array[];

export interface Suite {
  readonly group: Group;
  readonly mode: Mode;
  /** Domain separation tags: each is a prefix followed by the context string. */
  readonly tags: Readonly<Record<'element' | 'scalar' | 'key' | 'seed', Uint8Array>>;
}

/** The suite, and what all steps of one call share. */
export interface Context extends Suite {
  /** Owns the call's secrets. */
  readonly scope: SecretScope;
  /** The public input of mode `poprf`, or the key name in `deriveSecret`. Otherwise empty. */
  readonly info: Uint8Array;
}

export const encodeLabel = (text: string): Bytes => encodeUtf8(text, 'a label');

export function createSuite(group: Group, identifier: string, mode: Mode): Suite {
  const context = `OPRFV1-${String.fromCharCode(MODES.indexOf(mode))}-${identifier}`;
  const tags = {
    element: encodeLabel(`HashToGroup-${context}`),
    scalar: encodeLabel(`HashToScalar-${context}`),
    key: encodeLabel(`DeriveKeyPair${context}`),
    seed: encodeLabel(`Seed-${context}`),
  };
  return { group, mode, tags };
}

/** Concatenates `prefix`, each field preceded by its length in two bytes, and `suffix`. */
export const encodeTranscript = (
  fields: ByteList,
  suffix = EMPTY_BYTES,
  prefix = EMPTY_BYTES,
): Bytes =>
  concatBytes(prefix, ...fields.flatMap((field) => [encodeUint16(field.length), field]), suffix);
