/**
 * A prime-order group, as the OPRF and FROST use it. An element is its encoding and a scalar is a
 * little-endian integer, each in 32 bytes that the library owns. Operations are constant-time unless
 * their name ends in `Vartime`. A result that may be secret is allocated in `scope`.
 */
import type { Bytes } from '../runtime/bytes.ts';
import type { SecretScope } from '../secret/scope.ts';

/** The length of an element and of a scalar. */
export const ELEMENT_BYTES = 32;

/** An element, or undefined for the generator, and a scalar. */
export type Product = readonly [element: Uint8Array | undefined, scalar: Uint8Array];

export interface Group {
  readonly order: bigint;
  readonly generator: Uint8Array;
  readonly identity: Uint8Array;
  /** Returns false for the identity. */
  isElement(bytes: Uint8Array): boolean;
  isScalar(bytes: Uint8Array): boolean;
  /** Returns null for an invalid element or a scalar of 0. Without `scope`, results are public. */
  multiply(products: readonly Product[], scope?: SecretScope): (Bytes | null)[];
  multiplyAsync(product: Product): Promise<Bytes | null>;
  /** For public values. The sum may be the identity, and is null if a term is invalid. */
  sumVartime(elements: readonly Uint8Array[], scalars: readonly Uint8Array[]): Bytes | null;

  addScalars(scope: SecretScope, left: Uint8Array, right: Uint8Array): Bytes;
  subtractScalars(scope: SecretScope, left: Uint8Array, right: Uint8Array): Bytes;
  multiplyScalars(scope: SecretScope, left: Uint8Array, right: Uint8Array): Bytes;
  /** Returns null for 0. */
  invertScalar(scope: SecretScope, scalar: Uint8Array): Bytes | null;
  /** Uniform. It also depends on `hedge`, so a generator that repeats does not repeat a nonce. */
  generateScalar(scope: SecretScope, ...hedge: readonly Uint8Array[]): Bytes;

  /** Returns 64 bytes. */
  hash(message: Uint8Array): Bytes;
  /** RFC 9380's functions. Without `tag`, a scalar is `hash` modulo the order. */
  hashToElement(scope: SecretScope, message: Uint8Array, tag: Uint8Array): Bytes;
  hashToScalar(scope: SecretScope, message: Uint8Array, tag?: Uint8Array): Bytes;
  /** For public results. */
  hashToScalars(messages: readonly Uint8Array[], tag?: Uint8Array): Bytes[];
}

/** Encodes a public integer from 0 to the order minus 1. */
export function encodeScalar(value: bigint): Bytes {
  const scalar = new Uint8Array(ELEMENT_BYTES);
  for (let offset = 0, rest = value; rest; rest >>= 32n) {
    const word = Number(BigInt.asUintN(32, rest));
    for (let shift = 0; shift < 32; shift += 8) scalar[offset++] = word >>> shift;
  }
  return scalar;
}

/** For a public scalar. */
export const decodeScalar = (scalar: Uint8Array): bigint =>
  scalar.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

export const ZERO: Uint8Array = /* @__PURE__ */ encodeScalar(0n);
export const ONE: Uint8Array = /* @__PURE__ */ encodeScalar(1n);

/** Big-endian. */
export const encodeUint16 = (value: number): Bytes => Uint8Array.of(value >> 8, value);
