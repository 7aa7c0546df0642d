/** A file that violates each requirement of the specification. Its MAC is valid where it can be. */
import { ecdh } from 'curve9767';
import { age } from 'curve9767/age';
import { x25519 } from 'curve9767/montgomery';
import { describe, test } from 'vitest';
import {
  CHUNK_BYTES,
  createFile,
  createHeader,
  createScryptStanza,
  createX25519Stanza,
  encodeField,
  encryptChunk,
  expectErrorCode,
  expectSameBytes,
  formatArmor,
  formatStanza,
  IDENTITY,
  PASSPHRASE,
  PLAINTEXT,
} from '../../support/age.ts';
import { seeded } from '../../support/apis.ts';
import { flipped, inPieces, through } from '../../support/protocols.ts';

const files = age(x25519, ecdh);
const identities = [x25519.importKey(IDENTITY).secretKey, ecdh.keygen().secretKey];
const OPTIONS = { identities, passphrase: PASSPHRASE };
const X25519 = createX25519Stanza();
const SCRYPT = createScryptStanza();
const HEADER = createHeader(X25519);
const FILE = createFile(HEADER);

const withStanzas = (...stanzas) => createFile(createHeader(stanzas.join('')));
/** Sets an unused bit of the base64 digit that `pattern` matches. */
const setUnusedBit = (text, pattern) =>
  text.replace(pattern, (digit) => String.fromCharCode(digit.charCodeAt(0) + 1));
const splitFile = (file) => inPieces(file, file.length > 4096 ? 9973 : 7);

async function expectRejected(file, message, options = OPTIONS) {
  await expectErrorCode(files.decrypt(file, options), 'ERR_DECRYPTION_FAILED', message);
  await expectErrorCode(
    through(files.decryptStream(options), splitFile(file)),
    'ERR_DECRYPTION_FAILED',
    message,
  );
}

async function expectAccepted(file) {
  expectSameBytes(await files.decrypt(file, OPTIONS), PLAINTEXT);
  expectSameBytes(await through(files.decryptStream(OPTIONS), splitFile(file)), PLAINTEXT);
}

describe('a header', () => {
  const createPadding = (length) => `-> ${'x'.repeat(length - HEADER.length - 5)}\n\n`;

  test.each([
    ['an X25519 stanza', X25519],
    ['an scrypt stanza', SCRYPT],
    [
      'unknown stanzas',
      [0, 1, 47, 48, 96].map((n) => formatStanza('a ! ~', seeded(n, n))).join('') + X25519,
    ],
    [
      'stanza types that differ in case or by a suffix',
      `-> x25519\n\n-> X25519x\n\n-> Scrypt\n\n${X25519}`,
    ],
    ['an unknown KEM', `-> curve9767-hpke1 9769 ?\n\n${X25519}`],
    ["another identity's stanza", createX25519Stanza({ secret: seeded('other') }) + X25519],
    ['1,024 stanzas', '-> a\n\n'.repeat(1023) + X25519],
    ['2 MiB', createPadding(2 ** 21) + X25519],
  ])('is accepted with %s', (_, stanzas) => expectAccepted(withStanzas(stanzas)));

  // biome-ignore format: one row for each case
  test.each([
    ['no bytes', Buffer.alloc(0), 'is empty'],
    ['another format', Buffer.from('PK\x03\x04'.repeat(99)), 'not an age file'],
    ['other text that starts like it', Buffer.from('ageless\n'), 'not an age file'],
    ['leading whitespace', createFile(`\n${HEADER}`), 'not an age file'],
    ['version 2', createFile(createHeader(X25519, { version: 'v2' })), 'unsupported version'],
    ['version 11', createFile(createHeader(X25519, { version: 'v11' })), 'unsupported version'],
    ['CRLF', createFile(HEADER.replaceAll('\n', '\r\n')), 'converted to CRLF'],
    ['no stanza', withStanzas(), 'has no stanza'],
    ['a blank line', withStanzas(X25519, '\n'), 'neither a stanza nor the MAC'],
    ['no space after an arrow', withStanzas('->a\n\n', X25519), 'neither a stanza nor the MAC'],
    ['no argument', withStanzas('-> \n\n', X25519), 'arguments'],
    ['an empty argument', withStanzas('-> a  b\n\n', X25519), 'arguments'],
    ['a trailing space', withStanzas('-> a \n\n', X25519), 'arguments'],
    ['a tab in an argument', withStanzas('-> a\tb\n\n', X25519), 'arguments'],
    ['a non-ASCII argument', withStanzas('-> \xe9\n\n', X25519), 'arguments'],
    ['no body line', withStanzas('-> a\n', X25519), 'body'],
    ['no final body line', withStanzas(X25519, `-> a\n${'A'.repeat(64)}\n`), 'body'],
    ['a body line of 68 columns', withStanzas(`-> a\n${'A'.repeat(68)}\n\n`, X25519), 'body'],
    ['a line after a short body line', withStanzas('-> a\nAAAA\nAAAA\n', X25519), 'neither'],
    ['a padded body', withStanzas('-> a\nAA==\n', X25519), 'canonical base64'],
    ['a body of 1 digit', withStanzas('-> a\nA\n', X25519), 'canonical base64'],
    ['a URL-safe body', withStanzas('-> a\nAA_A\n', X25519), 'canonical base64'],
    ['unused bits in a body of 1 byte', withStanzas('-> a\nAE\n', X25519), 'canonical base64'],
    ['unused bits in a body of 2 bytes', withStanzas('-> a\nAAB\n', X25519), 'canonical base64'],
    ['a padded MAC', createFile(HEADER.replace(/\n$/, '=\n')), 'the MAC must be 32 bytes'],
    ['a short MAC', createFile(HEADER.replace(/....\n$/, 'A\n')), 'the MAC must be 32 bytes'],
    ['unused bits in the MAC', createFile(setUnusedBit(HEADER, /.(?=\n$)/)), 'the MAC must be 32 bytes'],
    ['two spaces before the MAC', createFile(HEADER.replace('--- ', '---  ')), 'the MAC must be 32 bytes'],
    ['no space before the MAC', createFile(HEADER.replace('--- ', '---')), 'neither'],
    ['the MAC of another key', createFile(createHeader(X25519, { fileKey: seeded(1, 16) })), 'MAC does not match'],
    ['an inserted stanza', createFile(HEADER.replace('->', '-> a\n\n->')), 'MAC does not match'],
    ['1,025 stanzas', withStanzas('-> a\n\n'.repeat(1024), X25519), 'limit of 1024 recipients'],
    ['2 MiB and 1 byte', withStanzas(createPadding(2 ** 21 + 1), X25519), 'limit of 2 MiB'],

    ['X25519 without a share', withStanzas(X25519.replace(/X25519 .*/, 'X25519')), 'exactly 1 more argument'],
    ['X25519 with 3 arguments', withStanzas(X25519.replace('\n', ' a\n')), 'exactly 1 more argument'],
    ['a share of 31 bytes', withStanzas(X25519.replace(/X25519 .*/, `X25519 ${encodeField(seeded(1, 31))}`)), 'share.*32 bytes'],
    ['a share of 33 bytes', withStanzas(X25519.replace('\n', 'A\n')), 'share.*32 bytes'],
    ['unused bits in a share', withStanzas(setUnusedBit(X25519, /.(?=\n)/)), 'share.*canonical'],
    ['an X25519 file key of 17 bytes', withStanzas(createX25519Stanza({ fileKey: seeded(1, 17) })), 'body.*32 bytes'],
    ['an X25519 file key of 15 bytes', withStanzas(createX25519Stanza({ fileKey: seeded(1, 15) })), 'body.*32 bytes'],
    ...[0, 1].map((u) => [`the low-order share ${u}`, withStanzas(createX25519Stanza({ share: Buffer.alloc(32).fill(u, 0, 1), shared: Buffer.alloc(32) }), X25519), 'low order']),
    ['Curve9767 with 4 arguments', withStanzas(formatStanza(`curve9767-hpke1 9767 ${encodeField(seeded(1))} a`, seeded(2)), X25519), 'exactly 1 more argument'],
    ['a Curve9767 body of 33 bytes', withStanzas(formatStanza(`curve9767-hpke1 9767 ${encodeField(seeded(1))}`, seeded(2, 33))), 'body.*32 bytes'],

    ['scrypt before X25519', withStanzas(SCRYPT, X25519), 'only stanza'],
    ['scrypt after X25519', withStanzas(X25519, SCRYPT), 'only stanza'],
    ['two scrypt stanzas', withStanzas(SCRYPT, SCRYPT), 'only stanza'],
    ...['', ' 4 a', ' 04', ' 0', ' +4', ' -4', ' 0x4', ' 4.0', ' 4e0'].map((text) => [`the work factor "${text}"`, withStanzas(SCRYPT.replace(' 4\n', `${text}\n`)), 'decimal work factor']),
    ...['21', '9'.repeat(400)].map((text) => [`a work factor of ${text.length} digits`, withStanzas(SCRYPT.replace(' 4\n', ` ${text}\n`)), 'limit of 20']),
    ...[15, 17].map((n) => [`a salt of ${n} bytes`, withStanzas(createScryptStanza({ salt: seeded(1, n) })), 'salt must be 16 bytes']),
    ['unused bits in a salt', withStanzas(setUnusedBit(SCRYPT, /.(?= 4\n)/)), 'salt must be 16 bytes'],
    ['an scrypt file key of 17 bytes', withStanzas(createScryptStanza({ fileKey: seeded(1, 17) })), 'body must be 32 bytes'],
  ])('is rejected with %s', (_, file, message) => expectRejected(file, message));
});

test.each([
  [withStanzas(createX25519Stanza({ secret: seeded('other') })), OPTIONS, 'no identity matches'],
  [withStanzas('-> ssh-ed25519 a b\nAAAA\n'), OPTIONS, 'unsupported recipient type'],
  [withStanzas(SCRYPT), { passphrase: 'other' }, 'passphrase is incorrect'],
  [withStanzas(SCRYPT), { identities }, 'encrypted with a passphrase'],
  [FILE, { passphrase: PASSPHRASE }, 'encrypted to recipients'],
])('a file for other credentials has its own message: case %#', (file, options, message) =>
  expectRejected(file, message, options),
);

test('every truncation and every changed byte is rejected', async () => {
  for (let index = 0; index < FILE.length; index++) {
    await expectRejected(FILE.subarray(0, index), '');
    await expectRejected(flipped(FILE, index), '');
  }
});

describe('a payload', () => {
  const full = seeded('chunk', CHUNK_BYTES);
  const [first, second] = [0, 1].map((index) => encryptChunk(full, index, false));
  const last = encryptChunk(PLAINTEXT, 2, true);

  test.each([
    ['no chunk', [], 0],
    ['no final chunk', [first, second], 1],
    ['a short chunk without the final flag', [first, encryptChunk(PLAINTEXT, 1, false)], 1],
    ['an empty final chunk', [first, encryptChunk(Buffer.alloc(0), 1, true)], 1],
    ['a partial tag as its final chunk', [first, second.subarray(0, 15)], 1],
    ['a truncated final chunk', [first, second, last.subarray(0, -1)], 2],
    ['a byte after a short final chunk', [first, second, last, Buffer.of(0)], 2],
    ['a byte after a full final chunk', [first, encryptChunk(full, 1, true), Buffer.of(0)], 1],
    ['two final chunks', [first, encryptChunk(full, 1, true), last], 1],
    ['reordered chunks', [second, first, last], 0],
    ['a repeated chunk', [first, first, last], 1],
    ['a changed chunk', [first, flipped(second, 9), last], 1],
  ])('with %s fails, and only authentic chunks are output', async (_, chunks, authenticCount) => {
    const file = createFile(HEADER, chunks);
    await expectRejected(file, `chunk ${authenticCount} of its payload`);
    const { given } = await through(files.decryptStream(OPTIONS), [file]).catch((error) => error);
    expectSameBytes(given, Buffer.concat(Array(authenticCount).fill(full)));
  });
});

describe('armor', () => {
  const ARMOR = formatArmor(FILE);
  /** A file whose length is `remainder` modulo 48. */
  const createArmor = (remainder) =>
    formatArmor(
      withStanzas(`-> ${'a'.repeat(48 + remainder - ((FILE.length + 5) % 48))}\n\n`, X25519),
    );

  test.each([
    ['CRLF', ARMOR.replaceAll('\n', '\r\n')],
    ['no final line break', ARMOR.trim()],
    ['surrounding whitespace', `\r\n \t${' '.repeat(200)}${ARMOR} \n\n${'\t'.repeat(200)}`],
    ...[0, 1, 2, 45, 46, 47].map((remainder) => [
      `a last line of ${remainder} bytes`,
      createArmor(remainder),
    ]),
  ])('is accepted with %s', (_, text) => expectAccepted(Buffer.from(text)));

  test.each([
    ['text before it', `a note\n${ARMOR}`, 'not an age file'],
    ['text after it', `${ARMOR}a note`, 'only whitespace may follow'],
    ['a second block', ARMOR + ARMOR, 'only whitespace may follow'],
    ['a lower-case label', ARMOR.replace('AGE', 'age'), 'not an age file'],
    ['another END label', ARMOR.replace('END AGE', 'END PGP'), 'armor is malformed'],
    ['no END line', ARMOR.replace(/-----END.*/, ''), 'armor is malformed'],
    ['a PEM header', ARMOR.replace('\n', '\nVersion: 1\n\n'), 'armor is malformed'],
    ['a blank line', ARMOR.replace('\n-----END', '\n\n-----END'), 'armor is malformed'],
    ['a checksum line', ARMOR.replace('-----END', '=AAAA\n-----END'), 'armor is malformed'],
    [
      'lines of 60 columns',
      ARMOR.replace(/\n[^-]*/, `\n${FILE.toBase64().replace(/.{1,60}/g, '$&\n')}`),
      'armor is malformed',
    ],
    ['one long line', ARMOR.replace(/\n[^-]*/, `\n${FILE.toBase64()}\n`), 'armor is malformed'],
    ['spaces for line breaks', ARMOR.replaceAll('\n', ' '), 'a line break must follow'],
    ['no padding', createArmor(1).replaceAll('=', ''), 'armor is malformed'],
    ...[1, 2].map((n) => [
      `unused bits after ${n} bytes`,
      setUnusedBit(createArmor(n), /.(?==)/),
      'armor is malformed',
    ]),
    ['a byte-order mark', `\ufeff${ARMOR}`, 'byte-order mark'],
    ['UTF-16', Buffer.from(`\ufeff${ARMOR}`, 'utf16le'), 'UTF-16'],
  ])('is rejected with %s', (_, text, message) => expectRejected(Buffer.from(text), message));
});
