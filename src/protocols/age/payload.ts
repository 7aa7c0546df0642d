/** The payload of an age file: chunks under ChaCha20-Poly1305, of which the last has a flag. */
import { runTask } from '../../bindings/task.ts';
import { open, seal, TAG_BYTES } from '../../generated/hpke.ts';
import { allocateOffHeap, type Bytes, createView } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import type { SecretScope } from '../../secret/scope.ts';
import { type Allocate, CHUNK_BYTES } from '../coder.ts';
import { rejectFile } from './errors.ts';
import { deriveCipher, encodeAscii } from './key-derivation.ts';

export const SEALED_CHUNK_BYTES: number = CHUNK_BYTES + TAG_BYTES;
/** The core XORs this little-endian field of a cipher state into the big-endian nonce. */
const COUNT_OFFSET = 44;
const PAYLOAD_INFO = /* @__PURE__ */ encodeAscii('payload');

const getChunkCount = (length: number, chunkLength: number): number =>
  Math.max(1, Math.ceil(length / chunkLength));

/** Calls `visit` for each chunk of the first `length` bytes of `text`, and at least once. */
function visitChunks(
  text: Uint8Array,
  length: number,
  chunkLength: number,
  visit: (chunk: Uint8Array, isLast: boolean, index: number) => void,
): void {
  for (let i = 0, count = getChunkCount(length, chunkLength); i < count; i++) {
    const offset = i * chunkLength;
    visit(createView(text, offset, Math.min(chunkLength, length - offset)), i === count - 1, i);
  }
}

export class PayloadCipher {
  readonly #scope: SecretScope;
  readonly #cipher: Uint8Array;
  #chunkIndex = 0;

  /** The payload key belongs to `scope`. */
  constructor(scope: SecretScope, fileKey: Uint8Array, nonce: Uint8Array) {
    this.#scope = scope;
    this.#cipher = runTask(deriveCipher(scope, fileKey, nonce, PAYLOAD_INFO));
  }

  /** Returns the cipher state with the nonce of the next chunk. */
  #advanceNonce(isLast: boolean): Uint8Array {
    if (this.#scope.isWiped) fail('ERR_INVALID_STATE', 'this stream was cancelled');
    const cipher = this.#cipher;
    cipher[COUNT_OFFSET] = +isLast;
    for (let i = COUNT_OFFSET + 1, rest = this.#chunkIndex++; i < cipher.length; i++) {
      cipher[i] = rest % 256;
      rest = Math.floor(rest / 256);
    }
    return cipher;
  }

  encryptChunk(plaintext: Uint8Array, isLast: boolean, allocate?: Allocate): Bytes {
    const length = plaintext.length + TAG_BYTES;
    const cipher = this.#advanceNonce(isLast);
    return seal.call({ cipher, plaintext }, allocate?.(length) ?? length);
  }

  decryptChunk(ciphertext: Uint8Array, isLast: boolean, allocate?: Allocate): Bytes {
    const index = this.#chunkIndex;
    const length = ciphertext.length - TAG_BYTES;
    const cipher = this.#advanceNonce(isLast);
    // Only the first chunk may be empty.
    const isLongEnough = length >= Math.min(index, 1);
    return (
      (isLongEnough && open.tryCall({ cipher, ciphertext }, allocate?.(length) ?? length)) ||
      rejectFile(
        `chunk ${index} of its payload is not authentic: the file was changed, truncated or extended`,
      )
    );
  }

  /** Returns `prefixLength` zeros, followed by the payload of `length` bytes of `plaintext`. */
  encryptAll(plaintext: Uint8Array, length: number, prefixLength: number): Bytes {
    const tagsLength = TAG_BYTES * getChunkCount(length, CHUNK_BYTES);
    const file = allocateOffHeap(prefixLength + length + tagsLength);
    visitChunks(plaintext, length, CHUNK_BYTES, (chunk, isLast, index) => {
      const offset = prefixLength + index * SEALED_CHUNK_BYTES;
      this.encryptChunk(chunk, isLast, (size) => file.subarray(offset, offset + size));
    });
    return file;
  }

  /** `payload` must have a fixed length. The scope wipes a partial plaintext after an error. */
  decryptAll(payload: Uint8Array): Bytes {
    const tagsLength = TAG_BYTES * getChunkCount(payload.length, SEALED_CHUNK_BYTES);
    // A truncated last chunk is rejected, but the chunks before it need their full length.
    const fullLength = CHUNK_BYTES * Math.floor(payload.length / SEALED_CHUNK_BYTES);
    const length = Math.max(fullLength, payload.length - tagsLength);
    const plaintext = this.#scope.adopt(allocateOffHeap(length));
    visitChunks(payload, payload.length, SEALED_CHUNK_BYTES, (chunk, isLast, index) => {
      const offset = index * CHUNK_BYTES;
      this.decryptChunk(chunk, isLast, (size) => plaintext.subarray(offset, offset + size));
    });
    this.#scope.release(plaintext);
    return plaintext;
  }
}
