/** Ed25519's fast paths. */
import * as native from '../generated/ed25519.ts';
import { derivePublicKey } from '../noble/ed25519-keys.ts';
import { hasNoOptions, hasOnlyZip215, isPlainBytes } from './arguments.ts';
import { createSampleBytes, type FastPath } from './fast-path.ts';

const { nativeModule } = native;

/** Above this length, hashing a message costs more than validating both points. */
export const SHORT_MESSAGE_BYTES = 2048;

const digest = /* @__PURE__ */ new Uint8Array(native.challenge.shape.outputLength);
const point = /* @__PURE__ */ new Uint8Array(32);

/** The low 32 bits of y in the points of small order, except for y = p - 1. */
const SMALL_ORDER_WORDS = [0, 1, 0x706a17c7, 0x8f95e826];
/** The low 32 bits of p - 1. Those of a non-canonical y are greater. */
const MIN_HIGH_WORD = 0xffffffec;

/**
 * Returns true for each encoding that is non-canonical or of small order, and for about 2^-27 of
 * the others.
 */
function mayBeIrregular(encoding: Uint8Array): boolean {
  let word = 0;
  for (let index = 4; index--;) word = 256 * word + (encoding[index] as number);
  return word >= MIN_HIGH_WORD || SMALL_ORDER_WORDS.includes(word);
}

/** Returns true if the first 32 bytes of `encoding`, which is not irregular, are a point. */
function isOnCurve(encoding: Uint8Array): boolean {
  for (let index = 0; index < 32; index++) point[index] = encoding[index] as number;
  return native.check.tryCall({ publicKey: point }) !== null;
}

export interface VerificationRule {
  /** True for noble's equation, and false for NaCl's. */
  readonly hasCofactor: boolean;
  /** Whether the library throws if R or the public key is not a point, rather than return false. */
  readonly throwsForInvalidPoint: boolean;
  /** An asynchronous wrapper copies the message, which the original skips for an invalid point. */
  readonly isAsync?: boolean;
}

/**
 * Returns undefined where the libraries and their versions have different rules: for S at or above
 * the order, and for an R or a public key that is non-canonical or of small order.
 */
export function verifySignature(
  signature: Uint8Array,
  message: Uint8Array,
  publicKey: Uint8Array,
  { hasCofactor, throwsForInvalidPoint, isAsync }: VerificationRule,
): boolean | undefined {
  // The order is just above 2^252, so an honest S fails this test with probability 2^-127.
  if ((signature[63] as number) >= 0x10) return undefined;
  if (mayBeIrregular(signature) || mayBeIrregular(publicKey)) return undefined;
  // The libraries reject an invalid point before they hash, so that must not cost a long hash here.
  const checksPoints = throwsForInvalidPoint || message.length > SHORT_MESSAGE_BYTES;
  if (checksPoints && !(isOnCurve(publicKey) && isOnCurve(signature)))
    return throwsForInvalidPoint || isAsync ? undefined : false;
  native.challenge.call({ signature, publicKey, message }, digest);
  return (hasCofactor ? native.verify : native.verifyCofactorless).tryCall({ digest }) !== null;
}

/** Returns a valid (signature, message, publicKey), and one whose message is wrong. */
export function createVerificationSamples(): [Uint8Array, Uint8Array, Uint8Array][] {
  const [seed, message] = [createSampleBytes(32), createSampleBytes(70)];
  const signature = native.signWithSeed.call({ seed, message });
  const publicKey = derivePublicKey(seed);
  return [
    [signature, message, publicKey],
    [signature, message.slice(1), publicKey],
  ];
}

export type FunctionName = 'getPublicKey' | 'sign' | 'verify';

/** The functions of @noble/curves and of @noble/ed25519, which have the same parameters. */
export function createNoblePaths(
  throwsForInvalidPoint: boolean,
  isAsync = false,
): Record<FunctionName, FastPath> {
  const rule = { hasCofactor: true, throwsForInvalidPoint, isAsync };
  return {
    getPublicKey: {
      nativeModule,
      run: (seed) => (isPlainBytes(seed, 32) ? derivePublicKey(seed) : undefined),
      createSamples: () => [[createSampleBytes(32)]],
    },
    sign: {
      nativeModule,
      run: (message, seed, options) =>
        isPlainBytes(message) && isPlainBytes(seed, 32) && hasNoOptions(options)
          ? native.signWithSeed.call({ seed, message })
          : undefined,
      createSamples: () => [[createSampleBytes(70), createSampleBytes(32)]],
    },
    verify: {
      nativeModule,
      run: (signature, message, publicKey, options) =>
        isPlainBytes(signature, 64) &&
        isPlainBytes(message) &&
        isPlainBytes(publicKey, 32) &&
        hasOnlyZip215(options)
          ? verifySignature(signature, message, publicKey, rule)
          : undefined,
      createSamples: createVerificationSamples,
    },
  };
}
