/**
 * Random nonces. A call of the system's generator costs more than a short encryption, so a
 * synchronous loop draws many nonces at once. A microtask discards the unused ones: a snapshot of
 * the process would otherwise repeat them each time it is restored.
 */
import { NONCE_BYTES } from '../../generated/aead.ts';
import { fillRandom } from '../../runtime/random.ts';

/** The number of nonces that a synchronous run draws one at a time, before it draws batches. */
const SINGLE_DRAW_COUNT = 8;
const BATCH_BYTES = 128 * NONCE_BYTES;

let pool: ArrayBuffer | undefined;
/** The unused nonces are from `offset` to `end` of the pool. */
let offset = 0;
let end = 0;
let drawCount = 0;

function discardNonces(): void {
  offset = end = drawCount = 0;
}

/** Returns a view that is valid until the next call. */
export function takeNonce(): Uint8Array {
  pool ??= new ArrayBuffer(BATCH_BYTES);
  if (offset === end) {
    if (!drawCount) Promise.resolve().then(discardNonces);
    const length = drawCount < SINGLE_DRAW_COUNT ? NONCE_BYTES : BATCH_BYTES;
    fillRandom(new Uint8Array(pool, 0, length), 'aead.encrypt requires it for the nonce');
    drawCount++;
    offset = 0;
    end = length;
  }
  offset += NONCE_BYTES;
  return new Uint8Array(pool, offset - NONCE_BYTES, NONCE_BYTES);
}
