/** X25519 keys to and from node:crypto and WebCrypto: public keys raw, secret keys as JWK. */
import { createPrivateKey, createPublicKey, diffieHellman, generateKeyPairSync } from 'node:crypto';
import { bytesToHex, x25519 } from 'curve9767/montgomery';

const base64url = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url');
const fromBase64url = (text = ''): Uint8Array => Buffer.from(text, 'base64url');

const ours = x25519.keygen();
const publicJwk = { kty: 'OKP', crv: 'X25519', x: base64url(ours.publicKey) };
const secretJwk = { ...publicJwk, d: base64url(ours.secretKey.toBytes()) };

// Their key pair comes from node:crypto, whose JWK holds both raw keys.
const theirs = generateKeyPairSync('x25519');
const { d, x } = theirs.privateKey.export({ format: 'jwk' });
const theirPublicKey = Uint8Array.from(fromBase64url(x));

const algorithm = { name: 'X25519' };
const webSecret = await crypto.subtle.importKey('jwk', secretJwk, algorithm, false, ['deriveBits']);
const webPublic = await crypto.subtle.importKey('raw', theirPublicKey, algorithm, true, []);

// Each of these is the same secret. Hash it with both public keys before using it as a key.
const secrets = {
  'our key, here': x25519.getSharedSecret(ours.secretKey, theirPublicKey),
  'their key, here': x25519.getSharedSecret(
    x25519.keygen(fromBase64url(d)).secretKey,
    ours.publicKey,
  ),
  'our key, in node:crypto': diffieHellman({
    privateKey: createPrivateKey({ format: 'jwk', key: secretJwk }),
    publicKey: theirs.publicKey,
  }),
  'their key, in node:crypto': diffieHellman({
    privateKey: theirs.privateKey,
    publicKey: createPublicKey({ format: 'jwk', key: publicJwk }),
  }),
  'our key, in WebCrypto': new Uint8Array(
    await crypto.subtle.deriveBits({ ...algorithm, public: webPublic }, webSecret, 256),
  ),
};
for (const [how, secret] of Object.entries(secrets)) console.log(bytesToHex(secret), how);
