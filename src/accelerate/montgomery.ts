/** The fast paths of X25519 and X448. The original handles a result of zero. */
import type { NativeModule } from '../bindings/native-module.ts';
import type { MontgomeryModule } from '../noble/montgomery.ts';
import { isPlainBytes } from './arguments.ts';
import { createSampleBytes, type FastPath } from './fast-path.ts';

export function createMontgomeryPaths(
  native: MontgomeryModule & { readonly nativeModule: NativeModule },
): Record<'getPublicKey' | 'getSharedSecret' | 'scalarMult' | 'scalarMultBase', FastPath> {
  const { bytes, nativeModule } = native;

  /**
   * Older versions throw for a scalar or a coordinate that is at least the field's prime. Every such
   * value has 0xff in these bytes, which a random key has with probability 2^-112 at most.
   */
  function isOperand(value: unknown): value is Uint8Array {
    if (!isPlainBytes(value, bytes)) return false;
    let conjunction = 0xff;
    for (let index = bytes / 2 + 1; index < bytes - 1; index++)
      conjunction &= value[index] as number;
    return conjunction !== 0xff;
  }

  const scalarMultBase: FastPath = {
    nativeModule,
    run: (secret) => (isOperand(secret) && native.publicKey.tryCall({ secret })) || undefined,
    createSamples: () => [[createSampleBytes(bytes)]],
  };
  const scalarMult: FastPath = {
    nativeModule,
    run: (secretKey, peer) =>
      (isOperand(secretKey) && isOperand(peer) && native.multiply.tryCall({ secretKey, peer })) ||
      undefined,
    createSamples: () => [[createSampleBytes(bytes), createSampleBytes(bytes).reverse()]],
  };
  return { scalarMult, scalarMultBase, getSharedSecret: scalarMult, getPublicKey: scalarMultBase };
}
