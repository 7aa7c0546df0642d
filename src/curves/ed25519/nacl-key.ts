/** The 64-byte secret key of NaCl and libsodium: the seed, then the public key. */
import { isDer } from '../../encoding/der.ts';
import { containsKeyText } from '../../encoding/key-detection.ts';
import { decodeHexOrBase64, rejectKey, trimKeyText } from '../../encoding/key-input.ts';
import type { CurveFormatImporter } from '../../encoding/standard-formats.ts';
import { areEqual } from '../../runtime/bytes.ts';

const SEED_BYTES = 32;
const NACL_KEY_BYTES = 64;

/** Accepts bytes, hex or base64. Returns undefined if `file` is in another format. */
export const importNaclKey: CurveFormatImporter = (file, createKeyPair, scope) => {
  function importIfHalvesMatch(bytes: Uint8Array) {
    if (bytes.length !== NACL_KEY_BYTES) return undefined;
    const pair = createKeyPair(bytes.subarray(0, SEED_BYTES));
    if (areEqual(pair.publicKey, bytes.subarray(SEED_BYTES))) return pair;
    pair.secretKey.destroy();
    return undefined;
  }

  // The key may start with any bytes, so it is tried before anything branches on them.
  const binaryPair = importIfHalvesMatch(file);
  if (binaryPair || isDer(file)) return binaryPair;
  const decoded = decodeHexOrBase64(trimKeyText(file), scope);
  const pair = decoded && importIfHalvesMatch(decoded);
  const bytes = decoded ?? file;
  if (pair || bytes.length !== NACL_KEY_BYTES || isDer(bytes) || containsKeyText(file)) return pair;
  return rejectKey("has NaCl's 64 bytes, but its public key does not match its seed");
};
