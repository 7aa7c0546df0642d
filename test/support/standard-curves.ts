/** The standard curves, and their keys as node:crypto makes them. */
import { generateKeyPairSync } from 'node:crypto';
import { ed25519 } from 'curve9767/ed25519';
import { x448, x25519 } from 'curve9767/montgomery';
import { p192, p224, p256, p384, p521 } from 'curve9767/nist';

const nist = (curve, size, namedCurve) => ({
  curve,
  name: `P-${size}`,
  options: ['ec', { namedCurve }],
  openssl: ['EC', '-pkeyopt', `ec_paramgen_curve:${namedCurve}`],
  web: size >= 256 && { name: 'ECDH', namedCurve: `P-${size}` },
});
const other = (curve, name) => ({
  curve,
  name,
  options: [name.toLowerCase()],
  openssl: [name],
  web: { name },
});

export const STANDARD = [
  other(ed25519, 'Ed25519'),
  other(x25519, 'X25519'),
  other(x448, 'X448'),
  nist(p192, 192, 'prime192v1'),
  nist(p224, 224, 'secp224r1'),
  nist(p256, 256, 'prime256v1'),
  nist(p384, 384, 'secp384r1'),
  nist(p521, 521, 'secp521r1'),
];

export const der = (key, type) => Uint8Array.from(key.export({ format: 'der', type }));
export const pem = (key, type) => key.export({ format: 'pem', type });

/** A pair of KeyObjects, and the raw public key, which ends its SPKI. */
export function pairInNode({ curve, options }) {
  const pair = generateKeyPairSync(...options);
  return { ...pair, rawKey: der(pair.publicKey, 'spki').slice(-curve.lengths.publicKey) };
}

/** One element of DER. */
export function element(tag, ...parts) {
  const body = Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'hex') : part)),
  );
  const length = body.length < 128 ? [] : body.length < 256 ? [0x81] : [0x82, body.length >> 8];
  return Buffer.concat([Buffer.of(tag, ...length, body.length), body]);
}
