/**
 * age's header, armor and Bech32 parsers, on seeded mutations of valid input. FUZZ_ROUNDS lengthens
 * the run. They must agree with an independent parser, and throw only coded errors.
 */
import { bech32 } from '@scure/base';
import { Decrypter } from 'age-encryption';
import { age } from 'curve9767/age';
import { x25519 } from 'curve9767/montgomery';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBech32, encodeBech32 } from '../../src/encoding/bech32.ts';
import * as model from '../support/age.ts';
import { seeded } from '../support/apis.ts';
import { inPieces, through } from '../support/protocols.ts';

const settings = { seed: 9767, numRuns: Number(process.env.FUZZ_ROUNDS ?? 1000) };
const token = fc.oneof(
  fc.constantFrom(
    '\n',
    '\r',
    '\r\n',
    ' ',
    '\t',
    '=',
    '-',
    '-> ',
    '--- ',
    'A',
    'q',
    '1',
    '#',
    'X25519',
    'A'.repeat(64),
  ),
  fc.nat(255).map((code) => String.fromCharCode(code)),
);
const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.array(token, { maxLength: 2 })), {
  minLength: 1,
  maxLength: 2,
});

const applyMutations = (text, list) =>
  list.reduce((result, [position, removedCount, added]) => {
    const index = position % (result.length + 1);
    return result.slice(0, index) + added.join('') + result.slice(index + removedCount);
  }, text);

const files = age(x25519);
const options = { identities: [x25519.importKey(model.IDENTITY).secretKey] };

/** Returns whether `file` decrypts, which must not depend on the boundaries of its chunks. */
async function isAccepted(file, chunkLength) {
  const results = await Promise.allSettled([
    files.decrypt(file, options),
    through(files.decryptStream(options), inPieces(file, chunkLength)),
  ]);
  for (const { value, reason } of results) {
    if (value) model.expectSameBytes(value, model.PLAINTEXT);
    else expect(reason.code, reason.stack).toBe('ERR_DECRYPTION_FAILED');
  }
  expect(results[0].status).toBe(results[1].status);
  return results[0].status === 'fulfilled';
}

/** Runs `check`, which returns whether its input was accepted. Both results must occur. */
async function runProperty(check) {
  const results = new Set();
  const property = fc.asyncProperty(
    mutations,
    fc.integer({ min: 20, max: 400 }),
    async (...args) => {
      results.add(await check(...args));
    },
  );
  await fc.assert(property, settings);
  expect(results).toEqual(new Set([true, false]));
}

test('a mutated header with a valid MAC is accepted only if age-encryption accepts it', () => {
  const stanzas =
    [0, 48, 70].map((n) => model.formatStanza('type argument', seeded(n, n))).join('') +
    model.createX25519Stanza();
  const decrypter = new Decrypter();
  decrypter.addIdentity(model.IDENTITY);
  return runProperty(async (list, chunkLength) => {
    const file = model.createFile(model.createHeader(applyMutations(stanzas, list)));
    const expected = await decrypter.decrypt(new Uint8Array(file)).then(
      () => true,
      () => false,
    );
    expect(await isAccepted(file, chunkLength)).toBe(expected);
    return expected;
  });
});

test('mutated armor is accepted only if its line endings or surrounding whitespace changed', () => {
  const armor = model.formatArmor(model.createFile(model.createHeader(model.createX25519Stanza())));
  return runProperty(async (list, chunkLength) => {
    const text = applyMutations(armor, list);
    const expected =
      text.replace(/^[\t-\r ]+|[\t-\r ]+$/g, '').replaceAll('\r\n', '\n') === armor.trim();
    expect(await isAccepted(Buffer.from(text, 'latin1'), chunkLength)).toBe(expected);
    return expected;
  });
});

test('Bech32 equals that of @scure/base, also where the checksum is valid and the padding is not', () => {
  const words = fc.array(fc.nat(31), { maxLength: 120 });
  const property = fc.property(
    words,
    fc.option(mutations, { freq: 2 }),
    fc.boolean(),
    (data, list, isUpperCase) => {
      const valid = bech32.encode('age', data, false);
      const text = isUpperCase
        ? `AGE1${applyMutations(valid.toUpperCase().slice(4), list ?? [])}`
        : `age1${applyMutations(valid.slice(4), list ?? [])}`;
      const decoded = bech32.decodeUnsafe(text, false);
      const expected = decoded && bech32.fromWordsUnsafe(decoded.words);
      const bytes = new Uint8Array(Math.max(0, Math.floor((5 * (text.length - 10)) / 8)));
      expect(decodeBech32('age1', Buffer.from(text, 'latin1'), bytes)).toBe(!!expected);
      if (!expected) return;
      expect(bytes).toEqual(expected);
      expect(encodeBech32('age1', bytes, isUpperCase)).toBe(text);
    },
  );
  fc.assert(property, settings);
});

test('a mutated identity file is rejected, or has the same key', () =>
  runProperty((list) => {
    const file = applyMutations(`# public key: ${model.RECIPIENT}\n${model.IDENTITY}\n`, list);
    try {
      expect(x25519.importKey(file).secretKey.toBytes()).toEqual(model.SECRET);
      return true;
    } catch (error) {
      expect(error.code, error.stack).toBe('ERR_INVALID_KEY');
      expect(error.message).not.toContain(model.IDENTITY.slice(20, 30));
      return false;
    }
  }));
