import { mapChunks, runBatch, runSum } from '../../bindings/batch.ts';
import type { Call } from '../../bindings/call.ts';
import { assertValid, runCall } from '../../bindings/run.ts';
import { bytesToHex, hexToBytes } from '../../encoding/hex.ts';
import * as native from '../../generated/curve9767.ts';
import { freezeApi } from '../../runtime/api.ts';
import {
  readFlag,
  readList,
  readMatchingList,
  readOneOrEach,
  readOptions,
} from '../../runtime/arguments.ts';
import { readExactly } from '../../runtime/byte-arguments.ts';
import { type Bytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { fail, rejectArgument } from '../../runtime/errors.ts';
import {
  BOX,
  CLONE_GUARD,
  checkConstructorToken,
  INSPECT,
  INTERNAL,
  OpaqueType,
} from '../../secret/opaque.ts';
import { createScoped, type SecretScope } from '../../secret/scope.ts';
import { getLiveScalar, readMultiplier, type Scalar, type ScalarState } from './scalar.ts';

export interface DecodeOptions {
  /** Accepts the encoding of `Point.ZERO`, which most protocols must reject. */
  readonly allowZero?: boolean | undefined;
}

interface PointState {
  readonly coordinates: Bytes;
  /** The precomputed combs. Empty for the generator, whose combs are in the core. */
  readonly table?: Uint8Array;
  /** The owner of `table`, which is secret if the point is. */
  readonly scope?: SecretScope;
}

const POINT = new OpaqueType<PointState>('Point', 2, 'Point.fromBytes');
const DECODE_OPTIONS = ['allowZero'] as const;

/** The terms of one native call. Longer variable-time sums are faster, but allocate a call buffer. */
const MAX_MSM_TERMS = 2048;
const MAX_VARTIME_TERMS = 2 ** 17;

/** The encodings of x = 0 and y = 32 z^14. */
const GENERATOR = new Uint8Array(native.STORED_POINT_BYTES).fill(8, 55, 56);
const IDENTITY = new Uint8Array(native.STORED_POINT_BYTES);

const readCoordinates = (point: unknown, name?: string): Bytes =>
  POINT.read(point, name).coordinates;

const readPoints = (points: unknown): PointState[] =>
  readList(points, 'points').map((point, i) => POINT.read(point, 'points', i));

const encodePoint = (point: unknown): Bytes =>
  native.encodePoint.call({ point: readCoordinates(point) });

const addPoints = (left: Bytes, right: Bytes, flags = 0): Point =>
  createPoint(native.addPoints.call({ left, right, flags }));

const createProductCall = ({ coordinates, table }: PointState, scalar: Bytes): Call =>
  table
    ? native.multiplyFixed.createCall({ scalar, table })
    : native.multiply.createCall({ point: coordinates, scalar });

/** Runs one native call for each chunk of terms, and adds the partial sums. */
function sumProducts(operation: typeof native.msm, points: unknown, scalars: unknown): Point {
  const states = readPoints(points);
  const multipliers = readMatchingList(scalars, states.length, 'scalars').map((scalar, i) =>
    readMultiplier(scalar, 'scalars', i),
  );
  const maxTerms = operation === native.msm ? MAX_MSM_TERMS : MAX_VARTIME_TERMS;
  let total: Point | undefined;
  for (let first = 0; first < states.length; first += maxTerms) {
    const sum = runSum(Math.min(maxTerms, states.length - first), (i) => {
      const scalar = getLiveScalar(multipliers[first + i] as ScalarState, 'scalars', first + i);
      return operation.createCall({ point: (states[first + i] as PointState).coordinates, scalar });
    });
    const partialSum = createPoint(assertValid(sum));
    total = total?.add(partialSum) ?? partialSum;
  }
  return total ?? Point.ZERO;
}

function toJSON(this: Point): string {
  return this.toHex();
}

/** An immutable point of the prime-order group. Compare points with `equals`. */
export class Point {
  /** The generator. */
  static readonly BASE: Point = new Point(INTERNAL, { coordinates: GENERATOR, table: EMPTY_BYTES });
  /** The identity element. */
  static readonly ZERO: Point = new Point(INTERNAL, { coordinates: IDENTITY });

  /** @internal */
  declare readonly [BOX]: unknown;
  /** @internal */
  readonly cloneGuard: symbol = CLONE_GUARD;
  /** The same as `toHex`. Structured cloning throws: send `toBytes()`. */
  readonly toJSON: () => string = toJSON;

  /** @internal */
  constructor(token: typeof INTERNAL, state: PointState) {
    checkConstructorToken(token, POINT);
    this[BOX] = POINT.createAccessor(state);
  }

  /**
   * Decodes a point.
   *
   * @param bytes - The 32-byte encoding.
   * @param options - `allowZero` accepts `Point.ZERO`.
   * @returns The decoded point.
   * @throws `ERR_INVALID_POINT` if `bytes` is not the canonical encoding of an accepted point, or
   * `ERR_INVALID_ARGUMENT` if its length is not 32.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.fromBytes(Point.BASE.toBytes()).equals(Point.BASE)); // true
   * ```
   */
  static fromBytes(bytes: Uint8Array, options?: DecodeOptions): Point {
    const allowZero = readFlag(readOptions(options, DECODE_OPTIONS).allowZero, 'options.allowZero');
    const flags = allowZero ? native.ALLOW_ZERO : 0;
    const decoded = native.decodePoint.tryCall({
      encoding: readExactly(bytes, 32, 'bytes'),
      flags,
    });
    if (decoded) return createPoint(decoded);
    const expected = allowZero ? 'a point' : 'a point other than Point.ZERO (see allowZero)';
    return fail('ERR_INVALID_POINT', `bytes must encode ${expected}, but does not`);
  }

  /**
   * Decodes a point from hexadecimal.
   *
   * @param hex - 64 digits. Case and surrounding white space are ignored.
   * @param options - `allowZero` accepts `Point.ZERO`.
   * @returns The decoded point.
   * @throws `ERR_INVALID_POINT` if `hex` is not the canonical encoding of an accepted point, or
   * `ERR_INVALID_ARGUMENT` if it is not 64 hexadecimal digits.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.fromHex(Point.ZERO.toHex(), { allowZero: true }).is0()); // true
   * ```
   */
  static fromHex(hex: string, options?: DecodeOptions): Point {
    const digits = typeof hex === 'string' ? hex.trim() : hex;
    if (typeof digits === 'string' && digits.length > 256) {
      return rejectArgument('hex', '64 digits', `${digits.length} characters`);
    }
    return Point.fromBytes(readExactly(hexToBytes(digits), 32, 'hex'), options);
  }

  /**
   * Multiplies a batch of points in constant time, faster than a loop over `multiply`.
   *
   * @param points - Up to 2^20 points.
   * @param scalarOrScalars - One multiplier for all points, or a list with one for each point.
   * @returns The products, in the order of `points`.
   * @throws `ERR_INVALID_ARGUMENT` if the lists differ in length, `ERR_INVALID_SCALAR` if a bigint is
   * out of range, or `ERR_KEY_DESTROYED` if a scalar was destroyed.
   * @example
   * ```ts
   * import { Point, Scalar } from 'curve9767';
   * const G = Point.BASE;
   * console.log(Point.multiplyMany([G, G.double()], Scalar.random()).length); // 2
   * ```
   */
  static multiplyMany(
    points: readonly Point[],
    scalarOrScalars: Scalar | bigint | readonly (Scalar | bigint)[],
  ): Point[] {
    const states = readPoints(points);
    const getScalar = readOneOrEach(
      scalarOrScalars,
      states.length,
      'scalarOrScalars',
      readMultiplier,
      getLiveScalar,
    );
    return mapChunks(states, (chunk, first) => {
      const calls = chunk.map((state, i) => createProductCall(state, getScalar(first + i)));
      return runBatch(calls).map((product) => createPoint(assertValid(product)));
    });
  }

  /**
   * Multi-scalar multiplication, in constant time.
   *
   * @param points - Up to 2^20 points.
   * @param scalars - One multiplier for each point.
   * @returns The sum of the products, which is `Point.ZERO` for empty lists.
   * @throws `ERR_INVALID_ARGUMENT` if the lists differ in length, `ERR_INVALID_SCALAR` if a bigint is
   * out of range, or `ERR_KEY_DESTROYED` if a scalar was destroyed.
   * @example
   * ```ts
   * import { Point, Scalar } from 'curve9767';
   * const G = Point.BASE;
   * const k = Scalar.random();
   * console.log(Point.msm([G, G], [k, k.negate()]).is0()); // true
   * ```
   */
  static msm(points: readonly Point[], scalars: readonly (Scalar | bigint)[]): Point {
    return sumProducts(native.msm, points, scalars);
  }

  /**
   * `msm` for public points and scalars only: it is several times faster, and its time depends on both.
   * It may allocate 24 MiB.
   *
   * @param points - Up to 2^20 points.
   * @param scalars - One multiplier for each point.
   * @returns The sum of the products, which is `Point.ZERO` for empty lists.
   * @throws `ERR_INVALID_ARGUMENT` if the lists differ in length, `ERR_INVALID_SCALAR` if a bigint is
   * out of range, or `ERR_KEY_DESTROYED` if a scalar was destroyed.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * const G = Point.BASE;
   * console.log(Point.msmVartime([G, G.double()], [1n, 2n]).equals(G.multiply(5n))); // true
   * ```
   */
  static msmVartime(points: readonly Point[], scalars: readonly (Scalar | bigint)[]): Point {
    return sumProducts(native.msmVartime, points, scalars);
  }

  /**
   * Adds two points.
   *
   * @param other - The addend.
   * @returns `this + other`.
   * @throws `ERR_INVALID_ARGUMENT` if `other` is not a `Point`.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * const G = Point.BASE;
   * console.log(G.add(G).equals(G.double())); // true
   * ```
   */
  add(other: Point): Point {
    return addPoints(readCoordinates(this), readCoordinates(other, 'other'));
  }

  /**
   * Subtracts a point.
   *
   * @param other - The subtrahend.
   * @returns `this - other`.
   * @throws `ERR_INVALID_ARGUMENT` if `other` is not a `Point`.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.subtract(Point.BASE).is0()); // true
   * ```
   */
  subtract(other: Point): Point {
    return addPoints(readCoordinates(this), readCoordinates(other, 'other'), native.SUBTRACT);
  }

  /**
   * Doubles this point.
   *
   * @returns `this + this`.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.double().equals(Point.BASE.multiply(2n))); // true
   * ```
   */
  double(): Point {
    const coordinates = readCoordinates(this);
    return addPoints(coordinates, coordinates);
  }

  /**
   * Computes the additive inverse.
   *
   * @returns `-this`.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.negate().add(Point.BASE).is0()); // true
   * ```
   */
  negate(): Point {
    return addPoints(IDENTITY, readCoordinates(this), native.SUBTRACT);
  }

  /**
   * Scalar multiplication, in constant time for a `Scalar`.
   *
   * @param scalar - A `Scalar`, or for a public value a bigint from 0 to `Scalar.ORDER - 1`.
   * @returns `scalar * this`.
   * @throws `ERR_INVALID_SCALAR` if a bigint is out of range, or `ERR_KEY_DESTROYED` if `scalar` was
   * destroyed.
   * @example
   * ```ts
   * import { Point, Scalar } from 'curve9767';
   * using k = Scalar.random();
   * console.log(Point.BASE.multiply(k).is0()); // false
   * ```
   */
  multiply(scalar: Scalar | bigint): Point {
    const state = POINT.read(this);
    const multiplier = getLiveScalar(readMultiplier(scalar, 'scalar'), 'scalar');
    return createPoint(assertValid(runCall(createProductCall(state, multiplier))));
  }

  /**
   * Precomputes 17.5 KiB of tables, with which `multiply` takes about a quarter as long.
   *
   * @returns An equal point that has the tables.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * const point = Point.BASE.double().precompute();
   * console.log(point.multiply(3n).equals(Point.BASE.multiply(6n))); // true
   * ```
   */
  precompute(): Point {
    const state = POINT.read(this);
    if (state.table) return new Point(INTERNAL, state);
    return createScoped((scope) => {
      const { coordinates } = state;
      const table = scope.allocate(native.TABLE_BYTES);
      // The identity has no table.
      const hasTable = native.precompute.tryCall({ point: coordinates }, table);
      return new Point(INTERNAL, hasTable ? { coordinates, table, scope } : state);
    });
  }

  /**
   * Compares two points in constant time.
   *
   * @param other - The point to compare with.
   * @returns True if the points are equal.
   * @throws `ERR_INVALID_ARGUMENT` if `other` is not a `Point`.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.equals(Point.ZERO)); // false
   * ```
   */
  equals(other: Point): boolean {
    const left = readCoordinates(this);
    return native.equal.tryCall({ left, right: readCoordinates(other, 'other') }) !== null;
  }

  /**
   * Compares this point with `Point.ZERO` in constant time.
   *
   * @returns True if this is the identity element.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.ZERO.is0()); // true
   * ```
   */
  is0(): boolean {
    return native.equal.tryCall({ left: readCoordinates(this), right: IDENTITY }) !== null;
  }

  /**
   * Encodes this point.
   *
   * @returns The canonical 32-byte encoding.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.toBytes().length); // 32
   * ```
   */
  toBytes(): Bytes {
    return encodePoint(this);
  }

  /**
   * Encodes this point in hexadecimal.
   *
   * @returns `toBytes()` as 64 lower-case digits.
   * @example
   * ```ts
   * import { Point } from 'curve9767';
   * console.log(Point.BASE.toHex().length); // 64
   * ```
   */
  toHex(): string {
    return bytesToHex(encodePoint(this));
  }

  /** @returns `toHex()` inside `Point(...)`. */
  toString(): string {
    return `Point(${bytesToHex(encodePoint(this))})`;
  }

  get [Symbol.toStringTag](): string {
    return 'Point';
  }

  /** @internal */
  [INSPECT](): string {
    return this.toString();
  }
}
freezeApi(Point);
for (const constant of [Point.BASE, Point.ZERO]) Object.freeze(constant);

export const createPoint = (coordinates: Bytes): Point => new Point(INTERNAL, { coordinates });
