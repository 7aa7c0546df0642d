import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildImage, OFFSETS, signImage } from '../../c-api/support/images.ts';
import { expectCode, hex, text } from '../../support/apis.ts';
import { copies, flipped } from '../../support/protocols.ts';

const STORED = JSON.parse(readFileSync('test/vectors/image.json', 'utf8'));

describe.each(copies)('update images on %s', (_, { image, schnorr, ecdh, frost }) => {
  const { secretKey, publicKey } = schnorr.keygen(Buffer.from(STORED.seed, 'hex'));
  const payload = text(STORED.payload);
  const options = { product: STORED.product, version: STORED.version };
  const stored = Buffer.from(STORED.image, 'hex');
  const policy = { publicKeys: [publicKey] };

  test('the stored image verifies, and signing reproduces it', () => {
    expect(image.verify(stored, policy)).toEqual({ payload, ...options, keyIndex: 0 });
    expect(hex(image.sign(payload, secretKey, options))).toBe(STORED.image);
  });

  test.each([
    { product: 'x', version: 0, headerLength: 128, payload: new Uint8Array(1) },
    { product: 'a b'.padEnd(32, '~'), version: 2 ** 32 - 1, headerLength: 65_536, payload },
  ])('a header of $headerLength bytes is that of the model', ({ payload, ...fields }) => {
    const signer = schnorr.keygen(new Uint8Array(32).fill(1));
    const signed = image.sign(payload, signer.secretKey, fields);
    expect(hex(signed)).toBe(hex(buildImage({ ...fields, payload, signer })));
    const { product, version } = fields;
    const publicKeys = [publicKey, schnorr.prepare(signer.publicKey)];
    expect(image.verify(signed, { publicKeys, product, minVersion: version })).toEqual({
      ...{ payload, product, version },
      keyIndex: 1,
    });
  });

  test('two of a FROST group of three sign an image', () => {
    const { group, shares } = frost.deal({ threshold: 2, count: 3 });
    const [digest, hash] = [image.digest(payload, group.publicKey, options), { hash: 'sha256' }];
    const rounds = shares.slice(1).map(frost.commit);
    const commitments = rounds.map((round) => round.commitment);
    const parts = rounds.map((round) => round.signDigest(digest, commitments, hash));
    const signature = frost.aggregateDigest(group, digest, commitments, parts, hash);
    const signed = image.assemble(signature, payload, group.publicKey, options);
    expect(image.verify(signed, { publicKeys: [group.publicKey] }).payload).toEqual(payload);
    expectCode(
      () => image.assemble(signature, payload, group.publicKey, { ...options, version: 1 }),
      'ERR_INVALID_SIGNATURE',
    );
  });

  test('every changed byte and every truncation is rejected', () => {
    for (let offset = 0; offset < stored.length; offset++) {
      expect(() => image.verify(flipped(stored, offset), policy), `offset ${offset}`).toThrow(
        expect.objectContaining({ code: expect.stringMatching(/^ERR_INVALID_(IMAGE|SIGNATURE)$/) }),
      );
      expectCode(() => image.verify(stored.subarray(0, offset), policy), 'ERR_INVALID_IMAGE');
    }
  });

  test.each([
    ['format', 2, 'format version 2'],
    ['headerLength', 127, 'header length of 127'],
    ['headerLength', 2 ** 32 - 1, 'truncated'],
    ['payloadLength', 2 ** 32 - 1, 'truncated'],
    ['payloadLength', 0, 'trailing bytes'],
    ['product', 0x1b1b1b1b, 'product name'],
  ])('a signed %s of %i is invalid', (field, value, message) => {
    const changed = Buffer.from(stored);
    changed.writeUInt32LE(value, OFFSETS[field]);
    signImage(changed, { secretKey, publicKey });
    expectCode(() => image.verify(changed, policy), 'ERR_INVALID_IMAGE', message);
  });

  test.each([
    [{ publicKeys: [schnorr.keygen().publicKey] }, 'ERR_INVALID_SIGNATURE', 'key ID'],
    [{ product: 'thermomete' }, 'ERR_WRONG_PRODUCT', 'thermometer'],
    [{ minVersion: STORED.version + 1 }, 'ERR_ROLLBACK', `version ${STORED.version}`],
    [{ publicKeys: [] }, 'ERR_INVALID_ARGUMENT', 'at least one'],
    [{ publicKeys: [publicKey, new Uint8Array(32)] }, 'ERR_INVALID_POINT', 'publicKeys[1]'],
    [{ minimumVersion: 1 }, 'ERR_INVALID_ARGUMENT', 'minVersion'],
  ])('policy %# rejects the image', (change, code, message) => {
    expectCode(() => image.verify(stored, { ...policy, ...change }), code, message);
  });

  test('signing rejects an invalid field, and a key of another kind', () => {
    for (const [name, values] of Object.entries({
      product: [undefined, '', 'p'.repeat(33), 'é', 'a\0b', ' a', 'a ', 'a\n'],
      version: [undefined, -1, 1.5, 2 ** 32, '1'],
      headerLength: [127, 65_537, null],
    })) {
      for (const value of values) {
        const sign = () => image.sign(payload, secretKey, { ...options, [name]: value });
        expectCode(sign, 'ERR_INVALID_ARGUMENT', `options.${name}`);
      }
    }
    expectCode(() => image.sign(payload, ecdh.keygen().secretKey, options), 'ERR_INVALID_KEY');
  });
});
