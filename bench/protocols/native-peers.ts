/** The native peers of the protocols, with reused buffers where they take one. */
import { createCipheriv, hash } from 'node:crypto';
import { createRequire } from 'node:module';
import sodium from 'sodium-native';
import { over, random } from '../inputs.ts';
import type { Case, Contender } from '../measure.ts';
import { bySize, HANDSHAKE_WARM_UP, MESSAGE_BYTES } from './sizes.ts';

const [key, nonce] = [Buffer.from(random(32)), Buffer.from(random(12))];
const message = (): Buffer => Buffer.from(random(MESSAGE_BYTES));

function sodiumNative(): Contender {
  const [publicKey, secretKey] = [Buffer.alloc(32), Buffer.alloc(32)];
  const [opened, room] = [message(), () => Buffer.alloc(MESSAGE_BYTES + 48)];
  const sealedOut = room();
  sodium.crypto_box_keypair(publicKey, secretKey);
  const seal = (text: Buffer, to = sealedOut): Buffer => {
    sodium.crypto_box_seal(to, text, publicKey);
    return to;
  };
  return {
    name: 'sodium-native',
    jobs: {
      'sealed box, seal': over(message, seal),
      'sealed box, open': over(
        () => seal(message(), room()),
        (text) => sodium.crypto_box_seal_open(opened, text, publicKey, secretKey),
      ),
      ...bySize('cipher', (text) => {
        const to = Buffer.alloc(text.length + 16);
        return {
          run: () =>
            sodium.crypto_aead_chacha20poly1305_ietf_encrypt(to, text, null, null, nonce, key),
        };
      }),
    },
  };
}

const nodeCrypto = (): Contender => ({
  name: 'node:crypto',
  jobs: {
    ...bySize('cipher', (text) => ({
      run() {
        const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 });
        return [cipher.update(text), cipher.final(), cipher.getAuthTag()];
      },
    })),
    ...bySize('sha256', (text) => ({ run: () => hash('sha256', text, 'buffer') })),
  },
});

/** It has BLAKE2b in place of SHA-256, and runs on sodium-native. */
function noiseHandshake(): Contender {
  const require = createRequire(import.meta.url);
  const [State, Cipher] = [require('noise-handshake'), require('noise-handshake/cipher')];
  const keys = [new State('XX', true).s, new State('XX', false).s];
  function shake() {
    const [client, server] = keys.map((pair, i) => new State('XX', !i, pair));
    for (const side of [client, server]) side.initialise(Buffer.alloc(0));
    server.recv(client.send());
    client.recv(server.send());
    server.recv(client.send());
    return [new Cipher(client.tx), new Cipher(server.rx)];
  }
  function carry(text: Uint8Array): Case {
    const [client, server] = shake();
    return { run: () => server.decrypt(client.encrypt(text)) };
  }
  return {
    name: 'noise-handshake',
    jobs: {
      'XX, both sides': () => ({ run: shake, warmUp: HANDSHAKE_WARM_UP }),
      ...bySize('noise transport, both sides,', carry, 65535),
    },
  };
}

export const nativeProtocolPeers = (): Contender[] => [
  sodiumNative(),
  nodeCrypto(),
  noiseHandshake(),
];
