import { bytesToHex } from '../../encoding/hex.ts';
import * as native from '../../generated/curve9767.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readExactly, readMessage } from '../../runtime/byte-arguments.ts';
import { type Bytes, copyBytes } from '../../runtime/bytes.ts';
import { describeType, fail, formatName, rejectArgument } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, encodeScalar, ZERO } from '../../schemes/group.ts';
import {
  BOX,
  CLONE_GUARD,
  checkConstructorToken,
  DISPOSE,
  INSPECT,
  INTERNAL,
  OpaqueType,
  rejectSerialization,
} from '../../secret/opaque.ts';
import { withScope } from '../../secret/scope.ts';
import { ORDER } from './order.ts';

/** It has no `SecretScope`: registering one for finalization takes longer than an addition. */
export interface ScalarState {
  /** Undefined once the scalar is destroyed. */
  bytes: Bytes | undefined;
  /** True for `ZERO` and `ONE`, which the whole program shares. */
  readonly isConstant: boolean;
}

const SCALAR = new OpaqueType<ScalarState>('Scalar', 2, 'Scalar.fromBytes', 'store toBytes()');

/** Returns the bytes, which are valid until the caller's code next runs. */
export const getLiveScalar = (scalar: ScalarState, name: string, index?: number): Bytes =>
  scalar.bytes ?? fail('ERR_KEY_DESTROYED', `${formatName(name, index)} was destroyed`);

const readReceiver = (receiver: unknown): Bytes =>
  getLiveScalar(SCALAR.read(receiver), 'the scalar');

/** Reads both objects before it checks that either is live: see arguments.ts. */
function readOperands(receiver: unknown, other: unknown, flags = 0) {
  const left = SCALAR.read(receiver);
  const right = SCALAR.read(other, 'other');
  return { left: getLiveScalar(left, 'the scalar'), right: getLiveScalar(right, 'other'), flags };
}

function readBigInt(value: bigint, name: string): Bytes {
  if (value >= 0n && value < ORDER) return encodeScalar(value);
  const actual = value < 0n ? 'negative' : 'Scalar.ORDER or greater';
  return fail('ERR_INVALID_SCALAR', `${name} must be from 0 to Scalar.ORDER - 1, but is ${actual}`);
}

/** An immutable integer modulo the group order, with constant-time arithmetic. */
export class Scalar {
  /** The number of points in the group, a prime of 252 bits. */
  static readonly ORDER: bigint = ORDER;
  static readonly ZERO: Scalar = new Scalar(INTERNAL, encodeScalar(0n), true);
  static readonly ONE: Scalar = new Scalar(INTERNAL, encodeScalar(1n), true);

  /** @internal */
  declare readonly [BOX]: unknown;
  /** @internal */
  readonly cloneGuard: symbol = CLONE_GUARD;
  /** Throws `ERR_INVALID_ARGUMENT`, and structured cloning throws too. Store `toBytes()`. */
  readonly toJSON: () => never = rejectSerialization;

  /** @internal */
  constructor(token: typeof INTERNAL, bytes: Bytes, isConstant = false) {
    checkConstructorToken(token, SCALAR);
    this[BOX] = SCALAR.createAccessor({ bytes, isConstant });
  }

  /**
   * Decodes a scalar.
   *
   * @param bytes - A little-endian integer in 32 bytes.
   * @returns The scalar with that value.
   * @throws `ERR_INVALID_SCALAR` if the value is not less than `Scalar.ORDER`.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.fromBytes(Scalar.ONE.toBytes()).toBigInt()); // 1n
   * ```
   */
  static fromBytes(bytes: Uint8Array): Scalar {
    const left = readExactly(bytes, ELEMENT_BYTES, 'bytes');
    return createScalar(
      native.addScalars.tryCall({ left, right: ZERO }) ??
        fail('ERR_INVALID_SCALAR', 'bytes must be below Scalar.ORDER, but is equal or greater'),
    );
  }

  /**
   * Reduces an integer modulo the order. 48 random bytes produce a uniform scalar.
   *
   * @param bytes - A little-endian integer of any length up to 1 GiB.
   * @returns The remainder.
   * @throws `ERR_INVALID_ARGUMENT` if `bytes` is not a `Uint8Array` or is too long.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.reduce(Uint8Array.of(1, 1)).toBigInt()); // 257n
   * ```
   */
  static reduce(bytes: Uint8Array): Scalar {
    return createScalar(native.reduceScalar.call({ bytes: readMessage(bytes, 'bytes') }));
  }

  /**
   * Converts a bigint. Bigint operations are not constant-time.
   *
   * @param value - An integer from 0 to `Scalar.ORDER - 1`.
   * @returns The scalar with that value.
   * @throws `ERR_INVALID_SCALAR` if `value` is out of range.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.fromBigInt(1n).equals(Scalar.ONE)); // true
   * ```
   */
  static fromBigInt(value: bigint): Scalar {
    if (typeof value !== 'bigint') return rejectArgument('value', 'a bigint', describeType(value));
    return createScalar(readBigInt(value, 'value'));
  }

  /**
   * Generates a scalar with the platform's random number generator.
   *
   * @returns A uniform non-zero scalar.
   * @throws `ERR_BACKEND` if the platform has no working generator.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * using k = Scalar.random();
   * console.log(k.is0()); // false
   * ```
   */
  static random(): Scalar {
    const scalar = withScope((scope) => Scalar.reduce(scope.allocateRandom(2 * ELEMENT_BYTES)));
    return scalar.is0() ? Scalar.ONE : scalar;
  }

  /**
   * Adds two scalars.
   *
   * @param other - The addend.
   * @returns `this + other` modulo the order.
   * @throws `ERR_KEY_DESTROYED` if either scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.add(Scalar.ONE).toBigInt()); // 2n
   * ```
   */
  add(other: Scalar): Scalar {
    return createScalar(native.addScalars.call(readOperands(this, other)));
  }

  /**
   * Subtracts a scalar.
   *
   * @param other - The subtrahend.
   * @returns `this - other` modulo the order.
   * @throws `ERR_KEY_DESTROYED` if either scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.subtract(Scalar.ONE).toBigInt()); // 0n
   * ```
   */
  subtract(other: Scalar): Scalar {
    return createScalar(native.addScalars.call(readOperands(this, other, native.SUBTRACT)));
  }

  /**
   * Multiplies two scalars.
   *
   * @param other - The multiplier.
   * @returns `this * other` modulo the order.
   * @throws `ERR_KEY_DESTROYED` if either scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.fromBigInt(6n).multiply(Scalar.fromBigInt(7n)).toBigInt()); // 42n
   * ```
   */
  multiply(other: Scalar): Scalar {
    return createScalar(native.multiplyScalars.call(readOperands(this, other)));
  }

  /**
   * Computes the additive inverse.
   *
   * @returns `-this` modulo the order.
   * @throws `ERR_KEY_DESTROYED` if this scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.negate().toBigInt() === Scalar.ORDER - 1n); // true
   * ```
   */
  negate(): Scalar {
    const right = readReceiver(this);
    return createScalar(native.addScalars.call({ left: ZERO, right, flags: native.SUBTRACT }));
  }

  /**
   * Computes the multiplicative inverse.
   *
   * @returns `1 / this` modulo the order.
   * @throws `ERR_INVALID_SCALAR` if this scalar is 0, or `ERR_KEY_DESTROYED` if it was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * using k = Scalar.random();
   * console.log(k.invert().multiply(k).toBigInt()); // 1n
   * ```
   */
  invert(): Scalar {
    return createScalar(
      native.invertScalar.tryCall({ scalar: readReceiver(this) }) ??
        fail('ERR_INVALID_SCALAR', 'the scalar is 0, which has no inverse'),
    );
  }

  /**
   * Compares two scalars in constant time.
   *
   * @param other - The scalar to compare with.
   * @returns True if the values are equal.
   * @throws `ERR_KEY_DESTROYED` if either scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.equals(Scalar.ZERO)); // false
   * ```
   */
  equals(other: Scalar): boolean {
    return native.equal.tryCall(readOperands(this, other)) !== null;
  }

  /**
   * Compares this scalar with 0 in constant time.
   *
   * @returns True if the value is 0.
   * @throws `ERR_KEY_DESTROYED` if this scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ZERO.is0()); // true
   * ```
   */
  is0(): boolean {
    return native.equal.tryCall({ left: readReceiver(this), right: ZERO }) !== null;
  }

  /**
   * Encodes this scalar.
   *
   * @returns A little-endian integer in 32 bytes.
   * @throws `ERR_KEY_DESTROYED` if this scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.toBytes()[0]); // 1
   * ```
   */
  toBytes(): Bytes {
    return copyBytes(readReceiver(this));
  }

  /**
   * Converts to a bigint. Bigint operations are not constant-time.
   *
   * @returns An integer from 0 to `Scalar.ORDER - 1`.
   * @throws `ERR_KEY_DESTROYED` if this scalar was destroyed.
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * console.log(Scalar.ONE.toBigInt()); // 1n
   * ```
   */
  toBigInt(): bigint {
    return BigInt(`0x${bytesToHex(copyBytes(readReceiver(this)).reverse())}`);
  }

  /**
   * Wipes this scalar, after which any use of it throws. It has no effect on `ZERO` and `ONE`.
   *
   * @example
   * ```ts
   * import { Scalar } from 'curve9767';
   * const k = Scalar.random();
   * k.destroy();
   * console.log(k); // Scalar(destroyed)
   * ```
   */
  destroy(): void {
    const state = SCALAR.read(this);
    if (state.isConstant) return;
    state.bytes?.fill(0);
    state.bytes = undefined;
  }

  /** The same as `destroy`, for `using`. */
  declare [Symbol.dispose]: () => void;

  get [Symbol.toStringTag](): string {
    return 'Scalar';
  }

  /** @internal */
  [INSPECT](): string {
    return SCALAR.read(this).bytes ? 'Scalar(hidden)' : 'Scalar(destroyed)';
  }
}
Scalar.prototype[DISPOSE] = Scalar.prototype.destroy;
freezeApi(Scalar);
for (const constant of [Scalar.ZERO, Scalar.ONE]) Object.freeze(constant);

export const createScalar = (bytes: Bytes): Scalar => new Scalar(INTERNAL, bytes);

/** Reads a `Scalar` or a bigint. */
export const readMultiplier = (value: unknown, name: string, index?: number): ScalarState =>
  typeof value === 'bigint'
    ? { bytes: readBigInt(value, formatName(name, index)), isConstant: false }
    : SCALAR.read(value, name, index);
