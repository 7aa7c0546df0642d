/** The fast paths of the NIST curves. */
import type { NativeModule } from '../bindings/native-module.ts';
import type { Operation } from '../bindings/operation.ts';
import { allocateOffHeap, type Bytes, copySecret } from '../runtime/bytes.ts';
import { withScope } from '../secret/scope.ts';
import { isPlainBytes } from './arguments.ts';
import { createSampleBytes, type FastPath } from './fast-path.ts';
import { type CurveOptions, type NobleCurve, wrapCurve } from './noble-curves.ts';

interface NistModule {
  readonly bytes: number;
  readonly nativeModule: NativeModule;
  readonly publicKey: Operation<{ secret: Uint8Array }>;
  readonly multiply: Operation<{ scalar: Uint8Array; point: Uint8Array }>;
  readonly decompress: Operation<{ encoding: Uint8Array }>;
}

const [COMPRESSED_PREFIX, UNCOMPRESSED_PREFIX] = [2, 4];

/** Returns true if the big-endian `scalar` is below `order`, in constant time. */
function isBelow(scalar: Uint8Array, order: Uint8Array): boolean {
  let borrow = 0;
  for (let index = order.length; index--;)
    borrow = ((scalar[index] as number) - (order[index] as number) - borrow) >>> 31;
  return borrow === 1;
}

function createNistPaths(native: NistModule, order: bigint): Record<string, FastPath> {
  const { bytes, nativeModule } = native;
  const orderBytes = Uint8Array.from({ length: bytes }, (_, index) =>
    Number(BigInt.asUintN(8, order >> BigInt(8 * (bytes - 1 - index)))),
  );

  /** Returns the SEC 1 encoding of the point whose x and y `compute` writes, unless that fails. */
  function encodeResult(
    isCompressed: unknown,
    compute: (coordinates: Bytes) => Bytes | null | undefined,
  ): Bytes | undefined {
    if (typeof isCompressed !== 'boolean') return undefined;
    return withScope((scope) => {
      const coordinates = compute(scope.allocate(2 * bytes));
      if (!coordinates) return undefined;
      const encoding = allocateOffHeap(1 + (isCompressed ? bytes : 2 * bytes));
      const parity = (coordinates[2 * bytes - 1] as number) & 1;
      encoding[0] = isCompressed ? COMPRESSED_PREFIX | parity : UNCOMPRESSED_PREFIX;
      copySecret(encoding, coordinates.subarray(0, encoding.length - 1), 1);
      return encoding;
    });
  }

  /** Returns x and y, which `multiply` validates. */
  function decodePoint(encoding: unknown): Uint8Array | null {
    if (isPlainBytes(encoding, 1 + bytes)) return native.decompress.tryCall({ encoding });
    const isUncompressed =
      isPlainBytes(encoding, 1 + 2 * bytes) && encoding[0] === UNCOMPRESSED_PREFIX;
    return isUncompressed ? encoding.subarray(1) : null;
  }

  const getPublicKey: FastPath = {
    nativeModule,
    run: (secret, isCompressed = true) =>
      isPlainBytes(secret, bytes)
        ? encodeResult(isCompressed, (output) => native.publicKey.tryCall({ secret }, output))
        : undefined,
    createSamples: () => [[createSampleBytes(bytes)]],
  };
  const getSharedSecret: FastPath = {
    nativeModule,
    run(scalar, peer, isCompressed = true) {
      // `multiply` would reduce a scalar that noble rejects.
      if (!isPlainBytes(scalar, bytes) || !isBelow(scalar, orderBytes)) return undefined;
      const point = decodePoint(peer);
      // Older versions reject the points with x = 0.
      if (!point?.some((byte, index) => byte && index < bytes)) return undefined;
      return encodeResult(isCompressed, (output) =>
        native.multiply.tryCall({ scalar, point }, output),
      );
    },
    createSamples: () => [
      [createSampleBytes(bytes), getPublicKey.run(createSampleBytes(bytes)), false],
    ],
  };
  return { getPublicKey, getSharedSecret };
}

export interface NobleNistCurve extends NobleCurve {
  /** Version 1 has `CURVE`, and version 2 has only `Point`. */
  readonly CURVE?: { readonly n: bigint };
  readonly Point: { readonly Fn: { readonly ORDER: bigint } };
}

export const createNistWrapper =
  (native: NistModule) =>
  (curve: NobleNistCurve, options: CurveOptions): NobleCurve =>
    wrapCurve(curve, createNistPaths(native, curve.CURVE?.n ?? curve.Point.Fn.ORDER), options);
