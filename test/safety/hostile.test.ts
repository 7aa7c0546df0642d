import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { apis, expectCode, hex } from '../support/apis.ts';
import { copiesOf } from '../support/curves.ts';
import { protocolsOn } from '../support/protocols.ts';
import { catalogue, methodOf, WITHOUT_ARGUMENTS } from './catalogue.ts';
import { disguised, interrupted, overlapping, overloaded, spoiledInFlight } from './hostile.ts';
import { plantedApi } from './planted.ts';
import { PROTOCOLS, protocolCatalogue } from './protocols.ts';
import { FAMILIES, nobleCatalogue, subpathCatalogue } from './subpaths.ts';

const abuses = { disguised, overlapping, interrupted, overloaded, spoiledInFlight };

test('the catalogue has every function of the API', () => {
  const rows = Object.entries(catalogue(apis[0][1]));
  const listed = rows.map(([title, make]) => make()[0][methodOf(title)]);
  const owners = rows.flatMap(([, make]) => [make()[0], Object.getPrototypeOf(make()[0])]);
  const missing = [...new Set(owners)]
    .filter((owner) => ![Object.prototype, Function.prototype].includes(owner))
    .flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner)))
    .filter(([name]) => !/^([A-Z]|constructor$|toJSON$)/.test(name))
    .map(([name, { value, get, enumerable }]) => [name, enumerable && get ? get() : value])
    .filter(([, value]) => typeof value === 'function' && !listed.includes(value));
  expect(missing.map(([name]) => name).sort()).toEqual(WITHOUT_ARGUMENTS);
});

/** Hashes while another thread lengthens the message. Gives the outcomes that are wrong. */
async function raced({ sha3_256, Scalar }) {
  const lengths = [32, 600, 2 ** 19];
  const right = lengths.map((length) => hex(sha3_256(new Uint8Array(length).fill(1))));
  const grower = new Worker(
    `const { parentPort } = require('node:worker_threads');
    parentPort.on('message', ([buffer, length]) => {
      buffer.grow(length);
      new Uint8Array(buffer).fill(1);
      Atomics.notify(new Int32Array(buffer, 0, 1), 0);
    });`,
    { eval: true },
  );
  await once(grower, 'online');
  const set = Uint8Array.prototype.set;
  const wrong = [];
  for (const length of lengths.slice(1)) {
    const message = new Uint8Array(new SharedArrayBuffer(32, { maxByteLength: length })).fill(1);
    let copyEnd = new Uint8Array(1);
    // The other thread strikes at the worst moment: after every check, just before the copy.
    Uint8Array.prototype.set = function (source, offset) {
      if (source === message && message.length < length) {
        copyEnd = this.subarray(offset + lengths[1] - 32, offset + lengths[1]);
        grower.postMessage([message.buffer, length]);
        while (message[length - 1] !== 1)
          Atomics.wait(new Int32Array(message.buffer, 0, 1), 0, 0x01010101, 5);
      }
      set.call(this, source, offset);
    };
    try {
      const got = hex(sha3_256(message));
      if (!right.includes(got)) wrong.push('a wrong digest');
    } catch (error) {
      if (error.code !== 'ERR_INVALID_ARGUMENT') wrong.push(`uncoded ${error}`);
    } finally {
      delete Uint8Array.prototype.set;
    }
    if (message.length < length) wrong.push('no race');
    if (copyEnd.every((byte) => byte === 1)) wrong.push('input left in the call buffer');
    if (!Scalar.ONE.equals(Scalar.ONE)) wrong.push('a wrong answer afterwards');
  }
  await grower.terminate();
  return wrong;
}

describe.each(apis)('hostile arguments on %s get the right answer or a coded error', (_, api) => {
  test.each(Object.keys(abuses))('%s', async (name) => {
    expect(await abuses[name](api, catalogue(api))).toEqual([]);
  });

  test('a shared buffer that grows during the call', async () => {
    expect(await raced(api)).toEqual([]);
  });

  test('no constructor makes a key, a point or a scalar of the caller’s bytes', () => {
    const { secretKey, publicKey } = api.schnorr.keygen();
    for (const real of [
      secretKey,
      api.schnorr.prepare(publicKey),
      api.Point.BASE,
      api.Scalar.ONE,
    ]) {
      class Forged extends real.constructor {}
      expectCode(
        () => new Forged(Symbol(), publicKey, publicKey),
        'ERR_INVALID_ARGUMENT',
        'private',
      );
    }
  });
});

test('every subpath is listed', () => {
  const files = ['index', 'noble', ...PROTOCOLS, ...Object.keys(FAMILIES)].map(
    (entry) => `${entry}.ts`,
  );
  expect(files.sort()).toEqual(readdirSync('src/entries').sort());
});

describe.each(Object.keys(FAMILIES))('hostile arguments of curve9767/%s', (entry) => {
  test.each(copiesOf(entry))('on %s', async (_, api) => {
    for (const abuse of [disguised, overlapping, interrupted, overloaded]) {
      expect(await abuse(api, subpathCatalogue(entry, api))).toEqual([]);
    }
  });
});

test.each([disguised, overlapping, interrupted])(
  'hostile arguments of curve9767/noble: %o',
  async (abuse) => {
    const api = await import('curve9767/noble');
    expect(await abuse(api, nobleCatalogue(api))).toEqual([]);
  },
);

describe.each([apis[0][0], 'wasm-simd'])('hostile arguments of the protocols on %s', (backend) => {
  test.each(Object.keys(abuses))('%s', async (name) => {
    const generator = vi
      .spyOn(crypto, 'getRandomValues')
      .mockImplementation((bytes) => bytes.fill(7));
    onTestFinished(() => generator.mockRestore());
    const api = protocolsOn(backend);
    expect(await abuses[name](api, protocolCatalogue(api))).toEqual([]);
  });
});

describe('a planted fault is caught', () => {
  test.each([
    [
      'disguised',
      /shorter than it claims/,
      'runtime/bytes.ts',
      'getLength.call(bytes)',
      'bytes.length',
    ],
    [
      'overlapping',
      / over /,
      'schemes/entropy.ts',
      'scope.copy(readMessage(value, ',
      'Uint8Array.prototype.reverse.call(readMessage(value, ',
    ],
    [
      'interrupted',
      /getter detaches/,
      'curves/curve9767/ecdh.ts',
      'exchangeOne(createAgreement(options), key, peer)',
      '((early) => exchangeOne(createAgreement(options), key, new Uint8Array(32).map((_, i) => early[i])))(peer)',
    ],
    [
      'spoiledInFlight',
      /signAsync long.* destroys/,
      'schemes/signature-batches.ts',
      '[scope.copy(key),',
      '[key,',
    ],
    ['overloaded', /SecretKey.toBytes/, 'keys/secret-key.ts', 'freezeApi(SecretKey);', ''],
  ])('%s', async (name, report, ...fault) => {
    const api = await plantedApi(fault);
    // With its mutant, each row of `disguised` processes gigabytes, and one row shows the fault.
    const rows = Object.entries(catalogue(api)).filter(
      ([title]) => name !== 'disguised' || title === 'ecdh.getSharedSecret',
    );
    expect((await abuses[name](api, Object.fromEntries(rows))).join('\n')).toMatch(report);
  });

  test('a buffer that grows', async () => {
    const api = await plantedApi([
      'runtime/bytes.ts',
      'if (getByteLength(bytes) <= maxLength) return;',
      'return;',
    ]);
    expect(await raced(api)).toContain('input left in the call buffer');
  });
});
