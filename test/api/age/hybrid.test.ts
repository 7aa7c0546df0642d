/** Post-quantum recipients, against the package `age-encryption`. */
import { Decrypter, Encrypter, generateHybridIdentity, identityToRecipient } from 'age-encryption';
import { age } from 'curve9767/age';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767, mlkem768X25519 } from 'curve9767/hybrid';
import { x25519 } from 'curve9767/montgomery';
import { expect, test } from 'vitest';
import {
  createFile,
  createHeader,
  encodeBech32,
  encodeField,
  expectErrorCode,
  expectSameBytes,
  FILE_KEY,
  formatStanza,
  IDENTITY,
  PLAINTEXT,
  RECIPIENT,
} from '../../support/age.ts';
import { expectCode, list, seeded } from '../../support/apis.ts';
import { copies, through } from '../../support/protocols.ts';

const files = age(x25519, mlkem768X25519, mlkem768Curve9767);
const identity = await generateHybridIdentity();
const recipient = await identityToRecipient(identity);
const { secretKey, publicKey } = mlkem768X25519.importKey(`# a comment\n${identity}\n`);

test('an identity file may have the length of a raw public key', () => {
  const file = Buffer.from(`${identity}\n#`.padEnd(publicKey.length));
  expect(mlkem768X25519.importKey(file).publicKey).toEqual(publicKey);
});

test("keys have age's forms", () => {
  expect(secretKey.export({ format: 'age' })).toBe(identity);
  expect(mlkem768X25519.exportPublicKey(publicKey, { format: 'age' })).toBe(recipient);
  expect(mlkem768X25519.importPublicKey(recipient)).toEqual(publicKey);
  expectCode(() => mlkem768X25519.importKey(IDENTITY), 'ERR_INVALID_KEY', 'another type');
  expectCode(() => mlkem768X25519.importPublicKey(RECIPIENT), 'ERR_INVALID_KEY', 'another type');
  expectCode(() => x25519.importPublicKey(recipient), 'ERR_INVALID_KEY', 'another type');
  expectCode(
    () => mlkem768Curve9767.keygen().secretKey.export({ format: 'age' }),
    'ERR_INVALID_ARGUMENT',
  );
});

test.each(copies)('files pass to and from age-encryption on %s', async (_, api) => {
  const ownFiles = api.age(api.mlkem768X25519, api.mlkem768Curve9767);
  const others = list(18, (index) => {
    const scheme = index % 2 ? api.mlkem768X25519 : api.mlkem768Curve9767;
    const pair = scheme.keygen();
    return { ...pair, text: scheme.exportPublicKey(pair.publicKey) };
  });
  const file = await ownFiles.encrypt(PLAINTEXT, {
    recipients: [...others.map(({ text }) => text), recipient],
  });
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  expectSameBytes(await decrypter.decrypt(file), PLAINTEXT);
  for (const other of others)
    expectSameBytes(await ownFiles.decrypt(file, { identities: [other.secretKey] }), PLAINTEXT);

  const encrypter = new Encrypter();
  encrypter.addRecipient(recipient);
  const stream = ownFiles.decryptStream({
    identities: [api.mlkem768X25519.importKey(identity).secretKey],
  });
  expectSameBytes(await through(stream, [await encrypter.encrypt(PLAINTEXT)]), PLAINTEXT);
});

test("a stanza for mlkem768Curve9767 is HPKE's sealed file key", async () => {
  const pair = mlkem768Curve9767.keygen();
  const sealed = hpke(mlkem768Curve9767).seal(FILE_KEY, pair.publicKey, { info: 'curve9767-age1' });
  const stanza = formatStanza(
    `curve9767-hpke1 9768 ${encodeField(sealed.subarray(0, 1120))}`,
    sealed.subarray(1120),
  );
  expectSameBytes(
    await files.decrypt(createFile(createHeader(stanza)), { identities: [pair.secretKey] }),
    PLAINTEXT,
  );
});

test('1,024 recipients fit in a header', async () => {
  const otherRecipient = mlkem768X25519.exportPublicKey(mlkem768X25519.keygen().publicKey);
  const file = await files.encrypt(PLAINTEXT, {
    recipients: [...Array(1023).fill(otherRecipient), recipient],
  });
  expectSameBytes(await files.decrypt(file, { identities: [secretKey] }), PLAINTEXT);
});

test('a classical recipient or an invalid key is rejected', async () => {
  await expectErrorCode(
    files.encrypt(PLAINTEXT, { recipients: [recipient, RECIPIENT] }),
    'ERR_INVALID_ARGUMENT',
    'all post-quantum or all classical',
  );
  for (const invalidKey of [publicKey.slice().fill(255, 0, 3), publicKey.slice().fill(0, 1184)])
    await expectErrorCode(
      files.encrypt(PLAINTEXT, { recipients: [encodeBech32('age1pq', invalidKey)] }),
      'ERR_INVALID_POINT',
    );
});

const SHARE = encodeField(seeded('share', 1120));

test.each([
  ['no share', '', 32, 'exactly 1 more argument'],
  ['3 arguments', ` ${SHARE} a`, 32, 'exactly 1 more argument'],
  ['a share of 1,119 bytes', ` ${encodeField(seeded(1, 1119))}`, 32, 'must be 1120 bytes'],
  ['unused bits in its share', ` ${SHARE.slice(0, -1)}B`, 32, 'must be 1120 bytes'],
  ['a body of 33 bytes', ` ${SHARE}`, 33, 'must be 32 bytes'],
  [
    'a low-order X25519 share',
    ` ${encodeField(seeded(1, 1120).fill(0, 1088))}`,
    32,
    'no identity matches',
  ],
])('a stanza with %s is rejected', (_, rest, bodyLength, message) => {
  const file = createFile(
    createHeader(formatStanza(`mlkem768x25519${rest}`, seeded(2, bodyLength))),
  );
  return expectErrorCode(
    files.decrypt(file, { identities: [secretKey] }),
    'ERR_DECRYPTION_FAILED',
    message,
  );
});
