/** tweetnacl's internal functions, which have NaCl's C signatures: each writes to its first argument. */
import * as ed25519 from '../../generated/ed25519.ts';
import * as x25519 from '../../generated/x25519.ts';
import { derivePublicKey } from '../../noble/ed25519-keys.ts';
import { concatBytes } from '../../runtime/bytes.ts';
import { withScope } from '../../secret/scope.ts';
import { isPlainBytes } from '../arguments.ts';
import { createVerificationSamples, SHORT_MESSAGE_BYTES, verifySignature } from '../ed25519.ts';
import {
  accelerateFunction,
  createSampleBytes,
  type FastPath,
  type LibraryFunction,
} from '../fast-path.ts';

/** NaCl's status codes. */
const [SUCCESS, FAILURE] = [0, -1];

const RULE = { hasCofactor: false, throwsForInvalidPoint: false };

/**
 * Calls `use` with the halves of a copy of `secretKey`, and wipes the copy. A view of `secretKey`
 * itself would make V8 move it out of the heap, and leave the old bytes there.
 */
const withHalves = <T>(
  secretKey: Uint8Array,
  use: (seed: Uint8Array, publicKey: Uint8Array) => T,
): T =>
  withScope((scope) => {
    const copy = scope.copy(secretKey);
    return use(copy.subarray(0, 32), copy.subarray(32));
  });

const PATHS = {
  crypto_scalarmult: {
    nativeModule: x25519.nativeModule,
    run: (output, secretKey, peer) =>
      isPlainBytes(output, 32) &&
      isPlainBytes(secretKey, 32) &&
      isPlainBytes(peer, 32) &&
      x25519.multiply.tryCall({ secretKey, peer }, output)
        ? SUCCESS
        : undefined,
    createSamples: () => [
      [new Uint8Array(32), createSampleBytes(32), createSampleBytes(32).reverse()],
    ],
  },

  crypto_scalarmult_base: {
    nativeModule: x25519.nativeModule,
    run: (output, secret) =>
      isPlainBytes(output, 32) &&
      isPlainBytes(secret, 32) &&
      x25519.publicKey.tryCall({ secret }, output)
        ? SUCCESS
        : undefined,
    createSamples: () => [[new Uint8Array(32), createSampleBytes(32)]],
  },

  crypto_sign_keypair: {
    nativeModule: ed25519.nativeModule,
    run(publicKey, secretKey) {
      if (!isPlainBytes(publicKey, 32) || !isPlainBytes(secretKey, 64)) return undefined;
      publicKey.set(withHalves(secretKey, derivePublicKey));
      secretKey.set(publicKey, 32);
      return SUCCESS;
    },
    createSamples: () => [[new Uint8Array(32), createSampleBytes(64), true]],
  },

  crypto_sign: {
    nativeModule: ed25519.nativeModule,
    run(signed, message, _length, secretKey) {
      if (!isPlainBytes(message) || !isPlainBytes(secretKey, 64)) return undefined;
      if (!isPlainBytes(signed, 64 + message.length)) return undefined;
      // `message` may be shared with another thread, so the copy in `signed` is what is signed.
      signed.set(message, 64);
      const copy = signed.subarray(64);
      withHalves(secretKey, (seed, publicKey) =>
        signed.set(ed25519.signWithKeyPair.call({ seed, publicKey, message: copy })),
      );
      return signed.length;
    },
    createSamples: () => [[new Uint8Array(134), createSampleBytes(70), 70, createSampleBytes(64)]],
  },

  crypto_sign_open: {
    nativeModule: ed25519.nativeModule,
    run(output, signed, _length, publicKey) {
      if (!isPlainBytes(signed) || signed.length < 64) return undefined;
      if (!isPlainBytes(output, signed.length) || !isPlainBytes(publicKey, 32)) return undefined;
      // The original rejects an invalid `publicKey` before it copies the message.
      if (signed.length > SHORT_MESSAGE_BYTES && !ed25519.check.tryCall({ publicKey }))
        return undefined;
      // `signed` may be shared with another thread, so the message that is verified is a copy.
      output.set(signed);
      const message = output.subarray(64);
      const isValid = verifySignature(output.subarray(0, 64), message, publicKey, RULE);
      if (isValid === undefined) return undefined;
      // This leaves every byte of `output` as the original does.
      output.set(publicKey, 32);
      if (isValid) output.copyWithin(0, 64);
      else output.fill(0, 0, message.length);
      return isValid ? message.length : FAILURE;
    },
    createSamples: () =>
      createVerificationSamples().map(([signature, message, publicKey]) => {
        const signed = concatBytes(signature, message);
        return [new Uint8Array(signed.length), signed, signed.length, publicKey];
      }),
  },
} satisfies Record<string, FastPath>;

type Functions = Record<keyof typeof PATHS, LibraryFunction>;

/** Returns a replacement for each of `originals`. `fillRandom` calls the generator of `setPRNG`. */
export function wrapTweetnacl(
  originals: Functions,
  fillRandom: (bytes: Uint8Array, length: number) => void,
  label: string,
): Functions {
  const wrapped = { ...originals };
  for (const name of Object.keys(PATHS) as (keyof Functions)[])
    wrapped[name] = accelerateFunction(`${label} ${name}`, PATHS[name], originals[name]);
  const deriveKeyPair = wrapped.crypto_sign_keypair;
  wrapped.crypto_sign_keypair = (publicKey, secretKey, isSeeded) => {
    if (!isSeeded) fillRandom(secretKey, 32);
    return deriveKeyPair(publicKey, secretKey, true);
  };
  return wrapped;
}
