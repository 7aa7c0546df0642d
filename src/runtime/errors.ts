/** What went wrong. These values are stable; messages are not. */
export type ErrorCode =
  | 'ERR_INVALID_ARGUMENT'
  | 'ERR_INVALID_POINT'
  | 'ERR_INVALID_SCALAR'
  | 'ERR_INVALID_KEY'
  | 'ERR_KEY_DESTROYED'
  | 'ERR_DECRYPTION_FAILED'
  | 'ERR_INVALID_STATE'
  | 'ERR_UNTRUSTED_PEER'
  | 'ERR_INVALID_PROOF'
  | 'ERR_INVALID_IMAGE'
  | 'ERR_INVALID_SIGNATURE'
  | 'ERR_WRONG_PRODUCT'
  | 'ERR_ROLLBACK'
  | 'ERR_BACKEND';

/** Every error that this library throws. Its message never holds the content of an argument. */
export class Curve9767Error extends Error {
  override readonly name = 'Curve9767Error';
  readonly code: ErrorCode;
  /** In `frost`, the identifier of the participant whose message was wrong. */
  declare readonly participant?: number;
  /** That message's index in its list, which identifies a sender who gave a false identifier. */
  declare readonly index?: number;

  constructor(code: ErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
  }

  /** Each copy of the package has its own class, and knows the others' errors. A subclass does not. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (
      // biome-ignore lint/complexity/noThisInStatic: it may be a subclass
      Function.prototype[Symbol.hasInstance].call(this, value) ||
      // biome-ignore lint/complexity/noThisInStatic: likewise
      (this === Curve9767Error && value instanceof Error && value.name === 'Curve9767Error')
    );
  }
}

/** Whether this is a revoked proxy, on which every operation throws. */
export function isRevoked(value: unknown): boolean {
  try {
    Array.isArray(value);
    return false;
  } catch (error) {
    return error instanceof TypeError;
  }
}

/** Returns the type of `value`, for an error message. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (isRevoked(value)) return 'a revoked proxy';
  const kind =
    typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}

/** Returns the name of an argument, or of its item `index`. */
export const formatName = (name: string, index?: number): string =>
  index === undefined ? name : name.replace(/\.|$/, `[${index}]$&`);

export function rejectArgument(name: string, expected: string, actual: string): never {
  return fail('ERR_INVALID_ARGUMENT', `${name} must be ${expected}, but is ${actual}`);
}

export function fail(code: ErrorCode, message: string): never {
  throw new Curve9767Error(code, message);
}

export const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;
