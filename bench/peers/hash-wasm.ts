/** hash-wasm's SHA3-256, the WebAssembly baseline for signing a long message. */
import { createSHA3 } from 'hash-wasm';
import { forSizes, over, random } from '../inputs.ts';
import type { Contender } from '../measure.ts';

export async function createHashWasmBaseline(): Promise<Contender> {
  const hasher = await createSHA3(256);
  const hashMessage = (message: Uint8Array): Uint8Array =>
    hasher.init().update(message).digest('binary');
  return {
    name: 'hash-wasm',
    jobs: {
      ...forSizes('sign', hashMessage, ['1 MiB', '256 MiB']),
      sha3_256: over(() => random(32), hashMessage),
    },
  };
}
