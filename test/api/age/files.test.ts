/** Valid age files, against Debian's `age`, the package `age-encryption` and a model. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { armor, Decrypter, Encrypter } from 'age-encryption';
import { ecdh, schnorr } from 'curve9767';
import { age } from 'curve9767/age';
import { hpke } from 'curve9767/hpke';
import { x25519 } from 'curve9767/montgomery';
import { describe, expect, test } from 'vitest';
import * as model from '../../support/age.ts';
import {
  CHUNK_BYTES,
  expectErrorCode,
  expectSameBytes,
  IDENTITY,
  PASSPHRASE,
  PLAINTEXT,
  RECIPIENT,
} from '../../support/age.ts';
import { expectCode, list, seeded } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import { createTestDirectory } from '../../support/project.ts';
import { copies, inPieces, through, withRandom } from '../../support/protocols.ts';
import { debianProgram } from '../../support/tools.ts';

const files = age(x25519, ecdh);
const recipients = [RECIPIENT];
const identities = [x25519.importKey(IDENTITY).secretKey];
/** Around the chunk size, an armor line, and the binding's limit for inline data. */
const LENGTHS = [
  0,
  1,
  39,
  40,
  41,
  1024,
  1137,
  ...[1, 2].flatMap((count) => [-1, 0, 1].map((offset) => count * CHUNK_BYTES + offset)),
];

function decryptWithPackage(file, addCredential = (decrypter) => decrypter.addIdentity(IDENTITY)) {
  const decrypter = new Decrypter();
  addCredential(decrypter);
  return decrypter.decrypt(file);
}

describe.each(copies)('on %s', (_, api) => {
  const ownFiles = api.age(api.x25519);

  test.each(LENGTHS)('%i bytes pass to and from age-encryption', async (length) => {
    const plaintext = seeded(length, length);
    expectSameBytes(
      await decryptWithPackage(await ownFiles.encrypt(plaintext, { recipients })),
      plaintext,
    );
    const encrypter = new Encrypter();
    encrypter.addRecipient(RECIPIENT);
    expectSameBytes(
      await ownFiles.decrypt(await encrypter.encrypt(plaintext), { identities }),
      plaintext,
    );
  });

  test('a batch has a distinct share for each recipient, and each can decrypt', async () => {
    const pairs = list(140, (index) => (index % 3 ? api.x25519 : api.ecdh).keygen());
    const texts = pairs.map(({ publicKey, secretKey }) =>
      api[secretKey.kind].exportPublicKey(publicKey),
    );
    const mixed = api.age(api.ecdh, api.x25519);
    const file = await mixed.encrypt(PLAINTEXT, { recipients: texts });
    expect(
      new Set(
        Buffer.from(file)
          .toString('latin1')
          .match(/^-> .*/gm),
      ).size,
    ).toBe(140);
    for (const index of [0, 1, 127, 128, 129, 139])
      expectSameBytes(
        await mixed.decrypt(file, { identities: [pairs[index].secretKey] }),
        PLAINTEXT,
      );
  });
});

describeWith(debianProgram('age'), "Debian's age", () => {
  test.each(LENGTHS)('reads and writes %i bytes, binary and armored', async (length) => {
    const plaintext = seeded(length, length);
    const keyPath = join(createTestDirectory(), 'key');
    writeFileSync(keyPath, IDENTITY);
    const unknownToAge = ecdh.exportPublicKey(ecdh.keygen().publicKey);
    for (const isArmored of [false, true]) {
      const options = { recipients: [unknownToAge, RECIPIENT], armor: isArmored };
      const streamed = await through(files.encryptStream(options), inPieces(plaintext, 70_000));
      for (const input of [await files.encrypt(plaintext, options), streamed])
        expectSameBytes(execFileSync('age', ['-d', '-i', keyPath], { input }), plaintext);
      const file = execFileSync('age', ['-r', RECIPIENT, ...(isArmored ? ['-a'] : [])], {
        input: plaintext,
      });
      expectSameBytes(await files.decrypt(file, { identities }), plaintext);
      expectSameBytes(await through(files.decryptStream({ identities }), [file]), plaintext);
    }
  });
});

test("a file equals the model's, with a chunk index above 255", async () => {
  const zeros = Buffer.alloc(CHUNK_BYTES);
  const chunks = list(258, (index) => model.encryptChunk(zeros, index, index === 257));
  const expected = model.createFile(model.createHeader(model.createX25519Stanza()), chunks);
  const random = [Buffer.concat([model.FILE_KEY, model.NONCE]), seeded('ephemeral')];
  const file = withRandom(random, () =>
    files.encrypt(Buffer.alloc(258 * CHUNK_BYTES), { recipients }),
  );
  expectSameBytes(await file, expected);
});

test('each file has a new key, nonce, share and salt', async () => {
  for (const options of [{ recipients }, { passphrase: 'x', workFactor: 10 }]) {
    const [first, second] = await Promise.all(list(2, () => files.encrypt(PLAINTEXT, options)));
    for (let offset = 32; offset + 16 <= first.length; offset++)
      expect(first.subarray(offset, offset + 16)).not.toEqual(second.subarray(offset, offset + 16));
  }
});

test("a Curve9767 stanza is HPKE's sealed file key", async () => {
  const { secretKey, publicKey } = ecdh.keygen();
  const sealed = hpke(ecdh).seal(model.FILE_KEY, publicKey, { info: 'curve9767-age1' });
  const argumentLine = `curve9767-hpke1 9767 ${model.encodeField(sealed.subarray(0, 32))}`;
  const file = model.createFile(
    model.createHeader(model.formatStanza(argumentLine, sealed.subarray(32))),
  );
  expectSameBytes(await files.decrypt(file, { identities: [secretKey] }), PLAINTEXT);
});

test('a non-canonical X25519 key gets a file that its owner can decrypt', async () => {
  const publicKey = x25519.importPublicKey(RECIPIENT);
  publicKey[31] |= 0x80;
  const file = await files.encrypt(PLAINTEXT, {
    recipients: [model.encodeBech32('age', publicKey)],
  });
  expectSameBytes(await decryptWithPackage(file), PLAINTEXT);
});

describe('a passphrase', () => {
  test('passes to and from age-encryption, with a default work factor of 18', async () => {
    const options = { passphrase: PASSPHRASE, workFactor: 10, armor: true };
    const text = new TextDecoder().decode(await age().encrypt(PLAINTEXT, options));
    expectSameBytes(
      await decryptWithPackage(armor.decode(text), (d) => d.addPassphrase(PASSPHRASE)),
      PLAINTEXT,
    );
    const encrypter = new Encrypter();
    encrypter.setPassphrase(PASSPHRASE);
    encrypter.setScryptWorkFactor(1);
    const file = await encrypter.encrypt(PLAINTEXT);
    expectSameBytes(await age().decrypt(file, { passphrase: Buffer.from(PASSPHRASE) }), PLAINTEXT);
    expect(Buffer.from(await age().encrypt(PLAINTEXT, { passphrase: 'x' })).toString()).toMatch(
      /^-> scrypt \S{22} 18$/m,
    );
  });

  test('is not normalised', async () => {
    const file = await age().encrypt(PLAINTEXT, { passphrase: '\u00e9', workFactor: 10 });
    await expectErrorCode(
      age().decrypt(file, { passphrase: 'e\u0301' }),
      'ERR_DECRYPTION_FAILED',
      'passphrase is incorrect',
    );
  });
});

describe('streams', () => {
  const plaintext = seeded('stream', 2 * CHUNK_BYTES);
  const SPLITS = [
    [CHUNK_BYTES],
    [CHUNK_BYTES + 16],
    [1, 0, 977],
    [184, CHUNK_BYTES + 16, 3],
    [2 ** 20],
  ];

  test.each([
    [{ recipients }, { identities }],
    [{ recipients, armor: true }, { identities }],
    [{ passphrase: 'x', workFactor: 10 }, { passphrase: 'x' }],
    [
      { passphrase: 'x', workFactor: 10, armor: true },
      { passphrase: 'x', identities },
    ],
  ])(
    'do not depend on the boundaries of their input: %j',
    async (encryptOptions, decryptOptions) => {
      for (const sizes of SPLITS) {
        const file = await through(
          files.encryptStream(encryptOptions),
          inPieces(plaintext, ...sizes),
        );
        expectSameBytes(await files.decrypt(file, decryptOptions), plaintext);
        expectSameBytes(
          await through(files.decryptStream(decryptOptions), inPieces(file, ...sizes)),
          plaintext,
        );
      }
      const emptyFile = await through(files.encryptStream(encryptOptions), []);
      expect(
        await through(files.decryptStream(decryptOptions), inPieces(emptyFile, 1)),
      ).toHaveLength(0);
    },
  );

  test('keep their own copy of a key, and read a reused input buffer in time', async () => {
    const { secretKey } = x25519.importKey(IDENTITY);
    const stream = files.decryptStream({ identities: [secretKey] });
    secretKey.destroy();
    const output = new Response(stream.readable).bytes();
    const writer = stream.writable.getWriter();
    const buffer = new Uint8Array(CHUNK_BYTES + 16);
    for (const part of inPieces(
      await files.encrypt(plaintext, { recipients }),
      184,
      buffer.length,
      buffer.length,
    )) {
      buffer.set(part);
      await writer.write(buffer.subarray(0, part.length));
      buffer.fill(0);
    }
    await writer.close();
    expectSameBytes(await output, plaintext);
  });

  test.each(['encryptStream', 'decryptStream'])(
    '%s can be cancelled while scrypt runs',
    async (name) => {
      const options = { passphrase: 'x', workFactor: 13 };
      const file = await files.encrypt(plaintext, options);
      const stream = files[name](name === 'encryptStream' ? options : { passphrase: 'x' });
      const writer = stream.writable.getWriter();
      const written = writer.write(file).catch((error) => error);
      await new Promise(setImmediate);
      await stream.readable.cancel('cancelled');
      expect(String(await written)).toContain('cancelled');
      await expect(writer.closed).rejects.toBeDefined();
    },
  );
});

describe('invalid options', () => {
  const signer = schnorr.keygen();
  const toRecipient = (text) => ({ recipients: [RECIPIENT, text] });
  test.each([
    [undefined, 'ARGUMENT', 'given neither'],
    [{ recipients, passphrase: 'x' }, 'ARGUMENT', 'given both'],
    [{ recipients, workFactor: 18 }, 'ARGUMENT', 'given with a passphrase'],
    [{ recipients, armour: true }, 'ARGUMENT', '"armour"'],
    [{ recipients: [] }, 'ARGUMENT', 'from 1 to 1024'],
    [{ recipients: list(1025, () => RECIPIENT) }, 'ARGUMENT', 'from 1 to 1024'],
    [{ recipients: RECIPIENT }, 'ARGUMENT', 'an array'],
    [{ passphrase: '' }, 'ARGUMENT', 'empty'],
    [{ passphrase: '\ud800' }, 'ARGUMENT', 'lone surrogate'],
    [{ passphrase: 'x', workFactor: 21 }, 'ARGUMENT', 'from 10 to 20'],
    [toRecipient(new Uint8Array(32)), 'ARGUMENT', 'options.recipients[1] must be a string'],
    [toRecipient(RECIPIENT.slice(0, -1)), 'KEY', 'options.recipients[1] was truncated or changed'],
    [toRecipient(IDENTITY), 'KEY', 'is a secret key'],
    [toRecipient(`${RECIPIENT}\n${RECIPIENT}`), 'KEY', 'several lines'],
    [
      toRecipient(x25519.exportPublicKey(x25519.importPublicKey(RECIPIENT), { format: 'pem' })),
      'KEY',
      'is PEM',
    ],
    [
      toRecipient('ssh-ed25519 AAAAC3NzaC1lZDI1NTE5'),
      'KEY',
      'unsupported recipient type: it is an SSH key',
    ],
    [
      toRecipient(model.encodeBech32('age1yubikey', seeded(1, 33))),
      'KEY',
      'unsupported recipient type: it is for a plugin',
    ],
    [
      toRecipient(model.encodeBech32('age1pq', seeded(1, 1216))),
      'KEY',
      'pass mlkem768X25519 to age()',
    ],
    [toRecipient(schnorr.exportPublicKey(signer.publicKey)), 'KEY', 'not a key for encryption'],
    [toRecipient('ab'.repeat(32)), 'KEY', 'is not a recipient'],
    [
      toRecipient(model.encodeBech32('age', new Uint8Array(32))),
      'POINT',
      'options.recipients[1] must be a public key',
    ],
  ])('of encryption: case %#', async (options, code, message) => {
    expectCode(() => files.encryptStream(options), `ERR_INVALID_${code}`, message);
    await expectErrorCode(files.encrypt(PLAINTEXT, options), `ERR_INVALID_${code}`);
  });

  test('of decryption', async () => {
    const destroyed = x25519.keygen().secretKey;
    destroyed.destroy();
    for (const [options, code, message] of [
      [{}, 'ERR_INVALID_ARGUMENT', 'given neither'],
      [{ identities: [IDENTITY] }, 'ERR_INVALID_ARGUMENT', 'from keygen or importKey'],
      [{ identities: [signer.secretKey] }, 'ERR_INVALID_KEY', 'not passed to age'],
      [{ identities: [destroyed] }, 'ERR_KEY_DESTROYED', 'options.identities[0]'],
    ]) {
      expectCode(() => files.decryptStream(options), code, message);
      await expectErrorCode(files.decrypt(PLAINTEXT, options), code);
    }
    expectCode(() => age(schnorr), 'ERR_INVALID_ARGUMENT');
  });
});
