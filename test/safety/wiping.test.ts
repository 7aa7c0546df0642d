import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ed25519 as noble } from '@noble/curves/ed25519.js';
import { expect, test } from 'vitest';
import { apis, list } from '../support/apis.ts';
import * as hamburg from '../support/hamburg-model.ts';
import { ORDER, toBytes, toInteger, xof } from '../support/model.ts';
import { onX86Linux } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { modelContext } from '../support/protocols.ts';
import { listHybridSecrets } from './hybrid-rows.ts';
import { plantedEntry } from './planted.ts';
import { findCopies } from './process-memory.ts';
import { KEYS, LONG, MESSAGE, peerOf, secretOf } from './secret-uses.ts';
import { familiesOn } from './subpaths.ts';

const [[fastest, api]] = apis;
const { ecdh, schnorr, Point } = api;
const families = familiesOn(fastest);
const peer = peerOf(ecdh);

const REFUSALS = {
  'a damaged key': 'ERR_INVALID_KEY',
  'a JWK of two keys': 'ERR_INVALID_KEY',
  'an invalid peer': 'ERR_INVALID_POINT',
  'a rejected promise': 'ERR_INVALID_POINT',
  'a finished stream': 'ERR_INVALID_STATE',
  'a forged message': 'ERR_DECRYPTION_FAILED',
  'a forged aead message': 'ERR_DECRYPTION_FAILED',
  'a long sealAsync to an invalid key': 'ERR_INVALID_POINT',
  'a long forged openAsync': 'ERR_DECRYPTION_FAILED',
  'a truncated age file': 'ERR_DECRYPTION_FAILED',
  'an untrusted peer': 'ERR_UNTRUSTED_PEER',
  'a wrong proof': 'ERR_INVALID_PROOF',
  'a refused scalar': 'ERR_INVALID_SCALAR',
};

/** k = d - e s. */
function nonceOf(s, message, { secretKey, publicKey }, options) {
  const signature = schnorr.sign(message, secretKey, options);
  const [c, d] = [signature.slice(0, 32), toInteger(signature.slice(32))];
  const signed = ['2.16.840.1.101.3.4.2.8:', api.sha3_256(message)];
  const e = toInteger(xof(64, 'curve9767-sign-e:', c, publicKey, ...signed));
  const k = (d + (ORDER - s) * e) % ORDER;
  expect(Point.BASE.multiply(k).toBytes()).toEqual(c);
  return toBytes(k, 32);
}

function subpathSecrets(kind, seed) {
  const family = families[kind];
  const held = ['seed', seed, 1];
  const shared = family.getSharedSecret?.(family.keygen(seed).secretKey, peerOf(family));
  return shared ? [held, ['shared secret', shared]] : [held];
}

function ed25519Secrets(kind, seed) {
  if (kind !== 'ed25519.ed25519') return [];
  const { prefix, scalar } = noble.utils.getExtendedPublicKey(seed);
  const nonce = (message) => {
    const hash = createHash('sha512').update(prefix).update(message).digest();
    return toBytes(toInteger(hash) % noble.Point.Fn.ORDER, 32);
  };
  return [
    ['secret scalar', toBytes(scalar, 32), 1], // its reduction leaves the bytes that are searched for
    ['nonce key', prefix, 1],
    ...[MESSAGE, LONG].map((message) => ['nonce', nonce(message)]),
  ];
}

function hamburgSecrets(kind, seed, extraEntropy) {
  if (!kind.startsWith('hamburg.')) return [];
  const { a, unreduced, nonceKey } = hamburg.secretsOf(kind.split('.')[1], seed);
  return [
    ['secret scalar', toBytes(a, 32), 1],
    ['nonce key', nonceKey, 1],
    ['unreduced scalar', unreduced],
    ['nonce', toBytes(hamburg.nonceOf(nonceKey, MESSAGE, extraEntropy), 32)],
  ];
}

/** [name, bytes, how many copies a live key holds] for every secret that a round may have made. */
function secretsOf(round, kind, title) {
  const extraEntropy = secretOf(round, KEYS);
  const ofKey = (item) => {
    const seed = secretOf(round, item);
    if (kind in families)
      return [
        ...subpathSecrets(kind, seed),
        ...ed25519Secrets(kind, seed),
        ...hamburgSecrets(kind, seed, extraEntropy),
      ];
    const wide = xof(96, 'curve9767-keygen:', seed);
    const s = toInteger(wide.slice(0, 64)) % ORDER;
    const [{ secretKey }, signer] = [ecdh.keygen(seed), schnorr.keygen(seed)];
    const shared = ecdh.getSharedSecret(secretKey, peer);
    const { secrets } = modelContext(0x9767, shared, peer, ecdh.getPublicKey(secretKey));
    return [
      ...(item ? [] : secrets.map((secret) => ['secret of HPKE', secret])),
      ...(item ? [] : [['random scalar', toBytes(toInteger(xof(64, seed)) % ORDER, 32)]]),
      ['seed', seed, 1],
      ['secret scalar', toBytes(s, 32), 1],
      ['nonce key', wide.slice(64), 1],
      ['unreduced scalar', wide.slice(0, 64)],
      ['shared point', Point.fromBytes(peer).multiply(s).toBytes()],
      ['shared secret', shared],
      ['derived key', ecdh.deriveKey(secretKey, peer)],
      ['nonce', nonceOf(s, MESSAGE, signer)],
      ['nonce', nonceOf(s, MESSAGE, signer, { extraEntropy })],
      ['nonce', nonceOf(s, LONG, signer, { extraEntropy })],
    ];
  };
  return [
    ...list(KEYS, ofKey).flat(),
    ['input', extraEntropy],
    ...(title.startsWith('a hybrid') ? listHybridSecrets(ecdh, extraEntropy) : []),
    ['Scalar', secretOf(round, KEYS + 1), 1],
  ];
}

const known = {};

/**
 * A line for each secret that the process holds more or fewer copies of than it should. With
 * `enough`, which starts with a use's title and a colon or comma, only uses of that title are searched.
 */
async function leftovers(entry, backend, enough) {
  // Collections come only where the program asks. One that moves a short result leaves a copy of it.
  const collections = [
    '--expose-gc',
    '--min-semi-space-size=32',
    '--initial-old-space-size=512',
    '--no-incremental-marking',
  ];
  const program = [...collections, 'test/safety/searched.ts', entry, backend];
  const child = spawn(process.execPath, program, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  const findings = new Set();
  try {
    for await (const line of createInterface(child.stdout)) {
      const { kind, title, round, code, live } = JSON.parse(line);
      expect(code, title).toBe(REFUSALS[title] ?? '');
      if (enough && title !== /^\^([^:,]+)/.exec(enough.source)[1]) {
        child.stdin.write('.');
        continue;
      }
      known[`${round} ${kind}`] ??= secretsOf(round, kind, title);
      const copies = findCopies(
        child.pid,
        known[`${round} ${kind}`].map(([, bytes]) => bytes),
      );
      known[`${round} ${kind}`].forEach(([name, , held = 0], i) => {
        if (copies[i].length === (live ? held : 0)) return;
        // A Scalar lies in the heap, as the docs say, so a collection leaves its old copy.
        if (name === 'Scalar' && title.endsWith('amid collections')) return;
        findings.add(`${title}${live ? '' : ', destroyed'}: ${name} in [${copies[i]}], of ${kind}`);
      });
      if (enough?.test([...findings].join('\n'))) break;
      child.stdin.write('.');
    }
  } finally {
    child.stdin.end();
  }
  expect(await ended).toEqual([0, null]);
  return [...findings];
}

describeWith({ 'x86-64 Linux': onX86Linux }, "a search of the process's whole memory", () => {
  // The addon's back ends share one binding, and residue.test.ts checks what each leaves in C.
  const searched = apis.filter(([name]) => name === fastest || name === 'wasm-simd');
  test.each(searched)('finds no secret that %s left behind', async (backend) => {
    expect(await leftovers('index', backend)).toEqual([]);
  });

  test.each([
    [
      /^an invalid peer: secret scalar/m,
      'wasm-simd',
      'bindings/run.ts',
      'wipeRecords(backend, layout, 1);',
      '',
    ],
    [/^deriveKeyAsync: derived key/m, fastest, 'bindings/async-batch.ts', 'buffer.fill(0'],
    [
      /^deriveKey: derived key in \[\[stack/m,
      'wasm-simd',
      'bindings/wasm.ts',
      'wipeEngineStack();',
      '',
    ],
    [/^a call cut short: /m, 'wasm-simd', 'bindings/wasm.ts', 'memory.fill(0'],
    [/^sign, destroyed: seed/m, fastest, 'secret/scope.ts', 'Bytes).fill(0)', 'Bytes)'],
  ])(
    'finds a planted %s',
    async (report, backend, file, wiping, wrong = wiping.replace('fill', 'indexOf')) => {
      const entry = await plantedEntry([file, wiping, wrong]);
      expect((await leftovers(entry, backend, report)).join('\n')).toMatch(report);
    },
  );
});
