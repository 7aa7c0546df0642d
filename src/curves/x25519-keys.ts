/** X25519 public keys in protocols, which hash a key's encoding as well as multiplying by it. */
import { hexToBytes } from '../encoding/hex.ts';
import { areEqual, getByteLength, isBytes } from '../runtime/bytes.ts';

const U_BYTES = 32;
/** The low byte of p = 2^255 - 19. All its other bits are set. */
const P_LOW_BYTE = 0xed;

/**
 * Returns the encoding that the key's owner computes: bit 255 clear and u below p. Returns `key`
 * itself if it is canonical or is not 32 bytes.
 */
export function canonicalizeKey(key: Uint8Array): Uint8Array {
  if (!isBytes(key) || getByteLength(key) !== U_BYTES) return key;
  const [lowByte, highByte] = [key[0] as number, key[U_BYTES - 1] as number];
  let upperBits = highByte | 0x80;
  for (let i = 1; i < U_BYTES - 1; i++) upperBits &= key[i] as number;
  if (upperBits === 0xff && lowByte >= P_LOW_BYTE) {
    return new Uint8Array(U_BYTES).with(0, lowByte - P_LOW_BYTE);
  }
  return highByte & 0x80 ? new Uint8Array(key).with(U_BYTES - 1, highByte & 0x7f) : key;
}

/** Every u of order 2, 4 or 8 on the curve or its twist: 0, 1, p - 1 and two of order 8. */
const LOW_ORDER_KEYS = /* @__PURE__ */ [
  '00'.repeat(32),
  `01${'00'.repeat(31)}`,
  `ec${'ff'.repeat(30)}7f`,
  'e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800',
  '5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157',
].map((hex) => hexToBytes(hex));

/** Returns true if every shared secret with `key` is all zeros. */
export function isLowOrderKey(key: Uint8Array): boolean {
  const canonicalKey = canonicalizeKey(key);
  return LOW_ORDER_KEYS.some((lowOrderKey) => areEqual(lowOrderKey, canonicalKey));
}
