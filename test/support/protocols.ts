import { createCipheriv, createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { vi } from 'vitest';
import { loadEntries } from '../../scripts/load-api.ts';
import { apis, text } from './apis.ts';

export const VECTORS = JSON.parse(readFileSync('test/vectors/protocols.json', 'utf8'));

/** A file of vectors that is not ours to commit, or undefined. */
export function sharedVectors(name) {
  const path = `../shared/vectors/${name}`;
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** The entries that protocols need, from one copy of the package on this back end. */
export const protocolsOn = (backend) =>
  loadEntries(
    [
      'index',
      'montgomery',
      'hpke',
      'noise',
      'sha256',
      'aead',
      'oprf',
      'frost',
      'image',
      'hybrid',
      'age',
    ],
    backend,
    (all) => {
      const api = Object.assign({}, ...all);
      api.sha256(text(''));
      api.aead.generateKey().export();
      api.noise(api.ecdh).initiator('NN');
      api.mlkem768Curve9767.keygen();
      for (const curve of [api.ecdh, api.x25519]) {
        try {
          api.hpke(curve).seal(text(''), curve.keygen().publicKey);
        } catch (error) {
          // X25519's avx512 needs IFMA. Without that it takes its own best, at its next call.
          if (curve === api.ecdh || error.code !== 'ERR_BACKEND') throw error;
        }
      }
      return api;
    },
  );

export const copies = apis.map(([backend]) => [backend, protocolsOn(backend)]);

/** [title, api, curve, its KEM] for describe.each. */
export const suites = copies.flatMap(([backend, api]) => [
  [`Curve9767 on ${backend}`, api, api.ecdh, 0x9767],
  [`X25519 on ${backend}`, api, api.x25519, 0x20],
]);

/** Runs `make` with a generator that gives these secrets in turn. */
export function withRandom(secrets, make) {
  const waiting = [...secrets];
  const spy = vi.spyOn(crypto, 'getRandomValues').mockImplementation((array) => {
    array.set(waiting.shift());
    return array;
  });
  try {
    return make();
  } finally {
    spy.mockRestore();
  }
}

/** OpenSSL's ChaCha20-Poly1305. */
export function aead(key, nonce, aad, plaintext) {
  const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 });
  cipher.setAAD(aad);
  return Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

const NONE = Buffer.alloc(0);
const two = (n) => Buffer.of(n >> 8, n);
const hmac = (key, ...parts) =>
  parts.reduce((mac, part) => mac.update(part), createHmac('sha256', key)).digest();

/** A context of RFC 9180 over node:crypto, from the result of its exchange. */
export function modelContext(kem, shared, enc, recipient, options = {}) {
  const { info = NONE, psk = NONE, pskId = NONE } = options;
  const labeled = (...suite) => ({
    extract: (salt, label, ikm) => hmac(salt, 'HPKE-v1', ...suite, label, ikm),
    expand(key, label, context, length) {
      const blocks = [NONE];
      while (32 * (blocks.length - 1) < length) {
        const rest = [two(length), 'HPKE-v1', ...suite, label, context, Buffer.of(blocks.length)];
        blocks.push(hmac(key, blocks.at(-1), ...rest));
      }
      return Buffer.concat(blocks, length);
    },
  });
  const ofKem = labeled('KEM', two(kem));
  const { extract, expand } = labeled('HPKE', two(kem), two(1), two(3));
  const both = Buffer.concat([enc, recipient]);
  const salt = ofKem.expand(ofKem.extract(NONE, 'eae_prk', shared), 'shared_secret', both, 32);
  const secret = extract(salt, 'secret', psk);
  const hashes = [extract(NONE, 'psk_id_hash', pskId), extract(NONE, 'info_hash', info)];
  const schedule = Buffer.concat([Buffer.of(psk.length ? 1 : 0), ...hashes]);
  return {
    schedule,
    secrets: [
      salt,
      secret,
      expand(secret, 'key', schedule, 32),
      expand(secret, 'exp', schedule, 32),
    ],
    seal(count, plaintext, aad = NONE) {
      const nonce = expand(secret, 'base_nonce', schedule, 12);
      nonce.writeBigUInt64BE(nonce.readBigUInt64BE(4) ^ BigInt(count), 4);
      return aead(expand(secret, 'key', schedule, 32), nonce, aad, plaintext);
    },
    export: (context, length) =>
      expand(expand(secret, 'exp', schedule, 32), 'sec', context, length),
  };
}

/** All that a stream gives for these pieces. An error carries what came before it as `given`. */
export async function through(stream, pieces) {
  const parts = [];
  try {
    for await (const part of ReadableStream.from(pieces).pipeThrough(stream)) parts.push(part);
  } catch (error) {
    throw Object.assign(error, { given: Buffer.concat(parts) });
  }
  return Buffer.concat(parts);
}

export function* inPieces(bytes, ...sizes) {
  for (let at = 0, i = 0; at < bytes.length; at += sizes[i++ % sizes.length]) {
    yield bytes.subarray(at, at + sizes[i % sizes.length]);
  }
}

export const flipped = (bytes, at, bit = 1) =>
  bytes.map((byte, i) => (i === at ? byte ^ bit : byte));

export const LETTERS = [...'NKXI'].flatMap((first) => [...'NKX'].map((second) => first + second));
export const PATTERNS = LETTERS.flatMap((letters) =>
  ['', 'psk0', 'psk1', 'psk2', ...(letters[0] === 'X' ? ['psk3'] : [])].map((psk) => letters + psk),
);

/** What a pattern needs of each side. `pairs` are the initiator's keys and the responder's. */
export const optionsFor = (pattern, pairs, psk) =>
  [0, 1].map((side) => {
    const [own, other] = [pattern[side], pattern[1 - side]];
    const { publicKey } = pairs[1 - side];
    return {
      ...(own !== 'N' && { secretKey: pairs[side].secretKey }),
      ...(other === 'K' && { peerPublicKey: publicKey }),
      ...(/[XI]/.test(other) && { trusts: (key) => !Buffer.compare(key, publicKey) }),
      ...(pattern.includes('psk') && { psk }),
    };
  });
