/** A key's kind is the name of the object that generates it, such as `ecdh`, `hamburg.ecdh` or `p256`. */
import { fail } from '../runtime/errors.ts';

export type KeyType = 'secret' | 'public';

/** Appends the curve if `kind` has one and does not name it. */
export const formatKind = (kind: string): string =>
  /[.\d]|aead/.test(kind) ? kind : `${kind} on Curve9767`;

/** Returns the name of the function that imports such a key, for an error message. */
/** Returns the name of the object that generates keys of `kind`. */
export const getOwnerName = (kind: string): string =>
  kind.replace(/^mlkem768./, (start) => start.slice(0, -1) + start.slice(-1).toUpperCase());

export const getImporterName = (kind: string, type: string): string =>
  `${getOwnerName(kind)}.import${(kind === 'frost' ? ['Share', 'Group'] : ['Key', 'PublicKey'])[+(type === 'public')]}`;

export const rejectKind = (name: string, type: string, expected: string, actual: string): never =>
  fail(
    'ERR_INVALID_KEY',
    `${name} must be ${type} for ${formatKind(expected)}, but is for ${formatKind(actual)}`,
  );

const CLASSICAL_KEY_BYTES = 32;
const HYBRID_KEY_BYTES = 1216;

/**
 * Raw bytes name no kind, but their length tells a hybrid key from a classical one. Returns the end
 * of a message about a public key of the wrong `length`, which is empty if that suggests neither.
 */
export function describeKindByLength(expectedKind: string, length: number): string {
  const isHybridExpected = expectedKind.startsWith('mlkem');
  if (length !== (isHybridExpected ? CLASSICAL_KEY_BYTES : HYBRID_KEY_BYTES)) return '';
  const actual = isHybridExpected
    ? 'classical key (x25519 or ecdh)'
    : 'hybrid key (mlkem768x25519 or mlkem768curve9767)';
  return `: that is the length of a ${actual}, and this call takes one for ${formatKind(expectedKind)}`;
}
