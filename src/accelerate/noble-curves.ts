/** Wraps a curve object of @noble/curves. */
import {
  accelerateFunction,
  type FastPath,
  interceptCalls,
  type LibraryFunction,
  reportFailure,
} from './fast-path.ts';

export interface NobleCurve {
  readonly utils: { readonly randomSecretKey?: LibraryFunction };
}

export interface CurveOptions {
  /** The package, its version and the curve, for debug output. */
  readonly label: string;
  /** Whether this version draws random bytes to blind each secret scalar. */
  readonly isBlinded: boolean;
}

/** Matches the source of `getRandomValues` in browsers and Bun, in Node, and in Deno. */
const PLATFORM_GENERATOR_SOURCE =
  /^function getRandomValues\(\) \{\s*\[native code\]|ERR_INVALID_THIS|assertBranded/;

/** Returns undefined if the prototype's method was replaced before the library loaded. */
function findPlatformGenerator(): unknown {
  const generator = globalThis.Crypto?.prototype.getRandomValues;
  const source = typeof generator === 'function' ? Function.prototype.toString.call(generator) : '';
  return PLATFORM_GENERATOR_SOURCE.test(source) ? generator : undefined;
}

/**
 * Returns a predicate that is false while `crypto.getRandomValues` is replaced. A fast path draws no
 * blinding bytes, so a seeded generator would otherwise yield different keys afterwards.
 */
function createGeneratorCheck(label: string): () => boolean {
  const platformGenerator = findPlatformGenerator();
  let isReported = false;
  return () => {
    if (globalThis.crypto?.getRandomValues === platformGenerator) return true;
    if (!isReported) reportFailure(label, 'crypto.getRandomValues is replaced');
    isReported = true;
    return false;
  };
}

/** Returns a copy of `curve` with the same attributes, in which each of `paths` is accelerated. */
export function wrapCurve(
  curve: NobleCurve,
  paths: Readonly<Record<string, FastPath>>,
  { label, isBlinded }: CurveOptions,
): NobleCurve {
  const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(curve);
  const isEnabled = isBlinded ? createGeneratorCheck(label) : undefined;
  // Two names for one function remain so.
  const replacements = new Map<LibraryFunction, LibraryFunction>();
  for (const [name, path] of Object.entries(paths)) {
    const descriptor = descriptors[name] as PropertyDescriptor;
    const original = descriptor.value;
    descriptor.value =
      replacements.get(original) ??
      accelerateFunction(`${label}.${name}`, path, original, isEnabled);
    replacements.set(original, descriptor.value);
  }

  const { keygen, getPublicKey } = descriptors;
  const { randomSecretKey } = curve.utils;
  if (keygen && randomSecretKey) {
    keygen.value = interceptCalls(keygen.value, (args, callOriginal) => {
      // Versions differ in whether keygen sees a replacement of this function.
      if (curve.utils.randomSecretKey !== randomSecretKey) return callOriginal(...args);
      const secretKey = randomSecretKey(args[0]);
      return { secretKey, publicKey: getPublicKey?.value(secretKey) };
    });
  }

  const copy = Object.create(Object.getPrototypeOf(curve), descriptors);
  return Object.isExtensible(curve) ? copy : Object.preventExtensions(copy);
}
