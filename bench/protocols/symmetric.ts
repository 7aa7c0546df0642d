/** `aead`, `hmac` and `hkdf`, and their baselines that run wherever JavaScript does. */
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';
import { managedNonce } from '@noble/ciphers/utils.js';
import { hkdf as nobleHkdf } from '@noble/hashes/hkdf.js';
import { hmac as nobleHmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import sodium from 'libsodium-wrappers-sumo';
import type { Host } from '../host.ts';
import { random } from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';
import { bySize } from './sizes.ts';

type AeadApi = typeof import('../../src/entries/aead.ts');
type Sha256Api = typeof import('../../src/entries/sha256.ts');

/** One implementation, with its key bound. Encryption generates the nonce. */
export interface SymmetricOperations<Message> {
  readonly encrypt?: (plaintext: Uint8Array) => Message;
  readonly decrypt?: (message: Message) => unknown;
  readonly hmac?: (message: Uint8Array) => unknown;
  readonly hkdf?: () => unknown;
}

export const [KEY, SALT, INFO] = [random(32), random(16), random(8)];
/** The longest message for `hmac`, whose time on longer ones is that of `sha256`. */
const MAX_HMAC_BYTES = 65536;

export function createSymmetricJobs<Message>({
  encrypt,
  decrypt,
  hmac,
  hkdf,
}: SymmetricOperations<Message>): Jobs {
  return {
    ...(encrypt &&
      decrypt && {
        ...bySize('aead encrypt', (plaintext) => ({ run: () => encrypt(plaintext) })),
        // With a microtask after each call, `aead` calls the generator for every nonce.
        'aead encrypt 64 B, awaited': (): Case => {
          const plaintext = random(64);
          return { run: () => encrypt(plaintext), awaited: true };
        },
        ...bySize('aead decrypt', (plaintext) => {
          const message = encrypt(plaintext);
          return { run: () => decrypt(message) };
        }),
      }),
    ...(hmac && bySize('hmac', (message) => ({ run: () => hmac(message) }), MAX_HMAC_BYTES)),
    ...(hkdf && { hkdf: () => ({ run: hkdf }) }),
  };
}

function createOurJobs({ aead }: AeadApi, { hmac, hkdf }: Sha256Api): Jobs {
  const key = aead.importKey(KEY);
  return {
    ...createSymmetricJobs({
      encrypt: (plaintext) => aead.encrypt(plaintext, key),
      decrypt: (message) => aead.decrypt(message, key),
      hmac: (message) => hmac(KEY, message),
      hkdf: () => hkdf(KEY, { salt: SALT, info: INFO }),
    }),
    ...bySize('aead encrypt with output', (plaintext, sizeName) => {
      const output = new Uint8Array(plaintext.length + 40);
      const against = `aead encrypt ${sizeName}`;
      return { run: () => aead.encrypt(plaintext, key, { output }), against };
    }),
  };
}

/** The nonce stays separate from the ciphertext, which saves libsodium a copy. */
const createLibsodiumJobs = (): Jobs =>
  createSymmetricJobs({
    encrypt(plaintext) {
      const nonce = crypto.getRandomValues(new Uint8Array(24));
      const ciphertext = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(
        plaintext,
        null,
        null,
        nonce,
        KEY,
      );
      return { nonce, ciphertext };
    },
    decrypt: ({ nonce, ciphertext }) =>
      sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(null, ciphertext, null, nonce, KEY),
    hmac: (message) => sodium.crypto_auth_hmacsha256(message, KEY),
  });

function createNobleJobs(): Jobs {
  const createCipher = managedNonce(xchacha20poly1305);
  return createSymmetricJobs({
    encrypt: (plaintext) => createCipher(KEY).encrypt(plaintext),
    decrypt: (message) => createCipher(KEY).decrypt(message),
    hmac: (message) => nobleHmac(sha256, KEY, message),
    hkdf: () => nobleHkdf(sha256, KEY, SALT, INFO, 32),
  });
}

export async function createSymmetricImplementations(host: Host): Promise<Contender[]> {
  await sodium.ready;
  const ciphers = await host.load<AeadApi>('aead', (api) => api.aead.generateKey().export());
  const hashes = new Map(await host.load<Sha256Api>('sha256', (api) => api.hkdf(KEY)));
  return [
    ...ciphers.map(([name, api]) => ({
      name,
      ours: true,
      jobs: createOurJobs(api, hashes.get(name) as Sha256Api),
    })),
    { name: 'libsodium.js', jobs: createLibsodiumJobs() },
    { name: 'noble', jobs: createNobleJobs() },
  ];
}
