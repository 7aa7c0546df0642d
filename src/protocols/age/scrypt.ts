/** scrypt (RFC 7914) with r = 8, p = 1 and a 32-byte output. */
import { nodeProcess } from '../../bindings/environment.ts';
import { hmac } from '../../generated/sha256.ts';
import { concatBytes, copySecret, splitBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { withScopeAsync } from '../../secret/scope.ts';
import { KEY_BYTES } from './key-derivation.ts';
import { BLOCK_BYTES, runRomix } from './romix.ts';

/** Fills `output` with PBKDF2-HMAC-SHA256 of one iteration. It has at most 255 hash blocks. */
function computePbkdf2(key: Uint8Array, message: Uint8Array, output: Uint8Array): void {
  for (const [index, part] of splitBytes(output, KEY_BYTES).entries()) {
    message[message.length - 1] = index + 1;
    hmac.call({ key, message }, part);
  }
}

/** The length of PBKDF2's block index, which follows its salt. */
const INDEX_BYTES = 4;

/** Writes the derived key to `output`. `passphrase` and `output` must stay allocated meanwhile. */
export async function computeScrypt(
  passphrase: Uint8Array,
  salt: Uint8Array,
  cost: number,
  output: Uint8Array,
): Promise<void> {
  const scrypt = nodeProcess?.getBuiltinModule?.('node:crypto')?.scrypt;
  await withScopeAsync(async (scope) => {
    if (scrypt) {
      const options = { N: cost, r: 8, p: 1, maxmem: 2 * (cost + 2) * BLOCK_BYTES };
      // Deno rejects a resizable buffer, which is what a scope allocates.
      const copy = scope.adopt(concatBytes(passphrase));
      const key = await new Promise<Uint8Array>((resolve, reject) =>
        scrypt(copy, salt, KEY_BYTES, options, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ).catch((error) => fail('ERR_BACKEND', `scrypt failed with ${cost} KiB of memory: ${error}`));
      return copySecret(output, scope.adopt(key));
    }
    const message = scope.allocate(BLOCK_BYTES + INDEX_BYTES);
    const block = message.subarray(0, BLOCK_BYTES);
    computePbkdf2(passphrase, concatBytes(salt, new Uint8Array(INDEX_BYTES)), block);
    await runRomix(block, cost);
    computePbkdf2(passphrase, message, output);
  });
}
