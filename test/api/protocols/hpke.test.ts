import { inspect } from 'node:util';
import { Chacha20Poly1305 } from '@hpke/chacha20poly1305';
import { CipherSuite, DhkemX25519HkdfSha256, HkdfSha256 } from '@hpke/core';
import { describe, expect, test } from 'vitest';
import { bytes, expectCode, hex, list, seeded, text } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import {
  copies,
  flipped,
  modelContext,
  sharedVectors,
  suites,
  VECTORS,
  withRandom,
} from '../../support/protocols.ts';

const FAILED = 'ERR_DECRYPTION_FAILED';
const rfc = sharedVectors('rfc9180-x25519-chacha.json');
const all = { info: seeded('info', 9), psk: seeded('psk', 40), pskId: seeded('id', 3) };
const withAad = { ...all, aad: seeded('aad', 21) };
const same = (a, b) => expect(Buffer.compare(a, b)).toBe(0);

function expectVector(api, curve, v) {
  const box = api.hpke(curve);
  const { secretKey, publicKey } = box.deriveKeyPair(bytes(v.ikmR));
  expect([hex(secretKey.toBytes()), hex(publicKey)]).toEqual([v.skRm, v.pkRm]);
  expect(hex(box.deriveKeyPair(bytes(v.ikmE)).publicKey)).toBe(v.enc);
  const options = {
    info: bytes(v.info),
    ...(v.mode && { psk: bytes(v.psk), pskId: bytes(v.psk_id) }),
  };
  for (const peer of [publicKey, curve.prepare(publicKey)]) {
    const sender = withRandom([bytes(v.skEm)], () => box.createSender(peer, options));
    const recipient = box.createRecipient(bytes(v.enc), secretKey, options);
    expect(hex(sender.enc)).toBe(v.enc);
    let count = 0;
    for (const { seq, pt, aad, ct } of v.encryptions) {
      for (; count < seq; count++) recipient.open(sender.seal(text('')));
      expect(hex(sender.seal(bytes(pt), { aad: bytes(aad) }))).toBe(ct);
      expect(hex(recipient.open(bytes(ct), { aad: bytes(aad) }))).toBe(pt);
      count++;
    }
    for (const { exporter_context: context, L, exported_value: value } of v.exports) {
      for (const side of [sender, recipient])
        expect(hex(side.export(bytes(context), L))).toBe(value);
    }
    const [{ pt, aad, ct }] = v.encryptions;
    const single = { ...options, aad: bytes(aad) };
    const sealed = withRandom([bytes(v.skEm)], () => box.seal(bytes(pt), peer, single));
    expect(hex(sealed)).toBe(v.enc + ct);
    expect(hex(box.open(sealed, secretKey, single))).toBe(pt);
  }
}

describe.each(copies)('on %s', (_, api) => {
  test.each(VECTORS.hpke)('Curve9767 gives the vectors of mode $mode', (v) =>
    expectVector(api, api.ecdh, v),
  );

  describeWith({ '../shared/vectors/rfc9180-x25519-chacha.json': rfc }, 'X25519', () => {
    test.each(rfc)("gives RFC 9180's vectors of mode $mode", (v) =>
      expectVector(api, api.x25519, v),
    );
  });

  test.each([{}, withAad])('X25519 talks to @hpke/core both ways, with %#', async (options) => {
    const kem = new DhkemX25519HkdfSha256();
    const theirs = new CipherSuite({ kem, kdf: new HkdfSha256(), aead: new Chacha20Poly1305() });
    const { info, psk, pskId, aad } = options;
    const shared = { ...(info && { info }), ...(psk && { psk: { id: pskId, key: psk } }) };
    const box = api.hpke(api.x25519);
    const [own, other] = [api.x25519.keygen(), await kem.generateKeyPair()];
    const otherKey = new Uint8Array(await kem.serializePublicKey(other.publicKey));
    const recipientPublicKey = await kem.deserializePublicKey(own.publicKey);
    for (const message of [0, 1, 1000, 70_000].map((length) => seeded('message', length))) {
      const { enc, ct } = await theirs.seal({ recipientPublicKey, ...shared }, message, aad);
      const joined = Buffer.concat([new Uint8Array(enc), new Uint8Array(ct)]);
      same(box.open(joined, own.secretKey, options), message);
      const sealed = box.seal(message, otherKey, options);
      const given = { recipientKey: other, enc: sealed.slice(0, 32), ...shared };
      same(new Uint8Array(await theirs.open(given, sealed.slice(32), aad)), message);
    }
  });

  test("each length of text and of aad gives OpenSSL's bytes", () => {
    const { ecdh } = api;
    const { secretKey, publicKey } = ecdh.keygen();
    const sender = api.hpke(ecdh).createSender(publicKey, all);
    const recipient = api.hpke(ecdh).createRecipient(sender.enc, secretKey, all);
    const shared = ecdh.getSharedSecret(secretKey, sender.enc);
    const model = modelContext(0x9767, shared, sender.enc, publicKey, all);
    const around = (...edges) => edges.flatMap((edge) => [edge - 65, edge - 1, edge, edge + 17]);
    const source = seeded('text', 200_000);
    const lengths = [...list(2200, (i) => i), ...around(32768, 65536, 98304), 199_999];
    for (const [count, length] of lengths.entries()) {
      const aadLength =
        length > 2200 ? length >> (count % 4) : (count * 37) % (count % 5 ? 150 : 2100);
      const [plaintext, aad] = [source.subarray(1, 1 + length), source.subarray(0, aadLength)];
      const sealed = sender.seal(plaintext, { aad });
      same(sealed, model.seal(count, plaintext, aad));
      same(recipient.open(sealed, { aad }), plaintext);
    }
    for (const [size, length] of [
      [0, 0],
      [1, 1],
      [55, 33],
      [3000, 64],
      [70_000, 8160],
    ]) {
      const context = source.subarray(0, size);
      same(sender.export(context, length), model.export(context, length));
    }
  });

  test("deriveKeyPair passes a wrapped curve's keygen no memory beyond the seed", () => {
    const { ecdh, hpke } = api;
    let bufferLength = 0;
    function keygen(seed) {
      bufferLength = seed.buffer.byteLength;
      return ecdh.keygen(seed);
    }
    hpke(Object.create(ecdh, { keygen: { value: keygen } })).deriveKeyPair(
      new Uint8Array(32).fill(1),
    );
    expect(bufferLength).toBe(32);
  });

  test('a key of the other curve or kind, or no curve at all, is refused by name', () => {
    const { ecdh, schnorr, x25519, x448, hpke } = api;
    const sealed = hpke(ecdh).seal(text(''), ecdh.keygen().publicKey);
    expectCode(
      () => hpke(ecdh).open(sealed, x25519.keygen().secretKey),
      'ERR_INVALID_KEY',
      'x25519',
    );
    expectCode(
      () => hpke(ecdh).open(sealed, schnorr.keygen().secretKey),
      'ERR_INVALID_KEY',
      'schnorr',
    );
    const prepared = schnorr.prepare(schnorr.keygen().publicKey);
    expectCode(() => hpke(ecdh).seal(sealed, prepared), 'ERR_INVALID_KEY', 'schnorr');
    for (const curve of [schnorr, x448, { ...ecdh }, 'ecdh', undefined]) {
      expectCode(() => hpke(curve), 'ERR_INVALID_ARGUMENT', 'x25519');
    }
  });
});

test('one copy of the package takes the curves and keys of another', () => {
  const [[, one], [, other]] = [copies[0], copies.at(-1)];
  const { secretKey, publicKey } = one.ecdh.keygen();
  const sealed = one.hpke(other.ecdh).seal(text('hello'), one.ecdh.prepare(publicKey));
  expect(other.hpke(one.ecdh).open(sealed, secretKey)).toEqual(text('hello'));
});

describe.each(suites)('%s', (_, api, curve, kem) => {
  const box = api.hpke(curve);
  const { secretKey, publicKey } = curve.keygen(seeded('recipient'));
  const prepared = curve.prepare(publicKey);
  const message = text('a reading');
  const INVALID = new Uint8Array(32);

  test('no two seals are alike', () => {
    const sealed = [
      box.seal(message, publicKey),
      ...box.sealMany(Array(40).fill(message), prepared),
    ];
    expect(new Set(sealed.map((one) => hex(one.slice(0, 32)))).size).toBe(41);
  });

  test('long options, and text in place of their bytes, give the same', () => {
    const options = {
      info: 'é'.repeat(900),
      aad: 'x'.repeat(70_000),
      psk: seeded('psk', 40_000),
      pskId: 'i'.repeat(2000),
    };
    const sealed = box.seal(message, publicKey, options);
    const enc = sealed.slice(0, 32);
    const model = modelContext(kem, curve.getSharedSecret(secretKey, enc), enc, publicKey, options);
    same(sealed.slice(32), model.seal(0, message, text(options.aad)));
    const asBytes = { ...options, info: text(options.info), pskId: text(options.pskId) };
    expect(box.openMany(Array(20).fill(sealed), secretKey, asBytes)).toEqual(
      Array(20).fill(message),
    );
  });

  test('any change gives one error', async () => {
    const sealed = box.seal(message, publicKey, withAad);
    const wrong = [
      ...list(sealed.length, (at) => [flipped(sealed, at, 1 << (at % 8)), secretKey, withAad]),
      ...list(sealed.length, (length) => [sealed.slice(0, length), secretKey, withAad]),
      [Buffer.concat([sealed, Buffer.of(0)]), secretKey, withAad],
      [Buffer.concat([INVALID, sealed.slice(32)]), secretKey, withAad],
      [sealed, curve.keygen().secretKey, withAad],
      [sealed, secretKey, { info: all.info, aad: withAad.aad }],
      ...Object.entries(withAad).map(([name, value]) => [
        sealed,
        secretKey,
        { ...withAad, [name]: flipped(value, 0) },
      ]),
    ];
    const outcomes = new Set();
    for (const [given, key, options] of wrong) {
      expectCode(() => box.open(given, key, options), FAILED);
      expect(box.openMany([given], key, options)).toEqual([null]);
      outcomes.add(await box.openAsync(given, key, options).catch((e) => `${e.code} ${e.message}`));
    }
    expect([...outcomes]).toEqual([expect.stringContaining(FAILED)]);
    expectCode(
      () => box.open(flipped(box.seal(seeded(1, 5000), publicKey), 4000), secretKey),
      FAILED,
    );
  });

  test.each([0, 1, 3, 9, 17, 131, 300])('a batch of %i gives what single calls do', (count) => {
    const pairs = list(count, (i) => (i % 3 ? curve.keygen() : { secretKey, publicKey }));
    const texts = list(count, (i) => seeded(i, i < 100 ? 64 : [0, 977, 1025, 5000][i % 4]));
    const peers = pairs.map((pair, i) => (i % 3 ? pair.publicKey : prepared));
    const keys = pairs.map((pair) => pair.secretKey);
    const sealed = box.sealMany(texts, peers, withAad);
    expect(sealed.map((one, i) => hex(box.open(one, keys[i], withAad)))).toEqual(texts.map(hex));
    const mixed = sealed.map((one, i) => [one, flipped(one, 40), one.slice(0, 47), one][i % 4]);
    expect(box.openMany(mixed, keys, withAad).map((one) => one && hex(one))).toEqual(
      texts.map((one, i) => ([1, 2].includes(i % 4) ? null : hex(one))),
    );
  });

  test('an invalid public key is refused, and spoils no other item', async () => {
    for (const call of [(key) => box.seal(message, key), box.createSender, box.sealStream]) {
      expectCode(() => call(INVALID), 'ERR_INVALID_POINT', 'publicKey');
      expectCode(() => call(publicKey.slice(1)), 'ERR_INVALID_ARGUMENT', '32 bytes');
    }
    await expect(box.sealAsync(message, INVALID)).rejects.toMatchObject({
      code: 'ERR_INVALID_POINT',
    });
    const sealed = box.sealMany(Array(3).fill(message), [INVALID, publicKey, publicKey.slice(1)]);
    expect(sealed.map((one) => one && box.open(one, secretKey))).toEqual([null, message, null]);
  });

  test('async calls copy their inputs at once, and outlive their key', async () => {
    const own = curve.keygen();
    const peers = [own.publicKey, curve.prepare(own.publicKey)];
    const texts = list(70, (i) => seeded(i, i % 7 ? 30 : 3000));
    const spoiling = (start) => (given, i) => {
      const [copy, options] = [given.slice(), structuredClone(withAad)];
      const result = start(copy, options, i);
      for (const value of [copy, ...Object.values(options)]) value.fill(0);
      return result;
    };
    const sealed = await Promise.all(
      texts.map(spoiling((copy, options, i) => box.sealAsync(copy, peers[i % 2], options))),
    );
    const opened = Promise.all(
      sealed.map(spoiling((copy, options) => box.openAsync(copy, own.secretKey, options))),
    );
    own.secretKey.destroy();
    expect((await opened).map(hex)).toEqual(texts.map(hex));
    await expect(box.openAsync(sealed[0], own.secretKey)).rejects.toMatchObject({
      code: 'ERR_KEY_DESTROYED',
    });
  });

  test.each([
    [{ psk: all.psk }, 'options.pskId'],
    [{ psk: all.psk, pskId: '' }, 'empty'],
    [{ pskId: 'id' }, 'options.psk'],
    [{ psk: all.psk.slice(0, 31), pskId: 'id' }, '31 bytes'],
    [{ psk: 'a password of more than 32 letters', pskId: 'id' }, 'Uint8Array'],
    [{ nonce: all.psk }, 'nonce'],
  ])('options %# are refused', (options, part) => {
    expectCode(() => box.seal(message, publicKey, options), 'ERR_INVALID_ARGUMENT', part);
  });

  test('limits are refused by name', () => {
    const sender = box.createSender(publicKey);
    expectCode(() => sender.export('', 8161), 'ERR_INVALID_ARGUMENT', '8160');
    expectCode(() => box.createSender(publicKey, { aad: '' }), 'ERR_INVALID_ARGUMENT', 'aad');
    expectCode(() => box.deriveKeyPair(seeded(1, 31)), 'ERR_INVALID_ARGUMENT', '31 bytes');
    expectCode(
      () => box.open(message, secretKey, { psk: INVALID, pskId: 'id' }),
      'ERR_INVALID_KEY',
      'zeros',
    );
    expectCode(() => box.deriveKeyPair(INVALID), 'ERR_INVALID_KEY', 'zeros');
    expectCode(
      () => withRandom([INVALID], () => box.seal(message, publicKey)),
      'ERR_BACKEND',
      'zeros',
    );
  });

  test('a context takes each message once and in order, and a failure changes nothing', () => {
    const sender = box.createSender(prepared);
    const recipient = box.createRecipient(sender.enc, secretKey);
    const [first, second] = [sender.seal(message), sender.seal(message)];
    for (const wrong of [second, flipped(first, 0), first.slice(0, 15), text('')]) {
      expectCode(() => recipient.open(wrong), FAILED);
    }
    expect(recipient.open(first)).toEqual(message);
    expectCode(() => recipient.open(first), FAILED);
    expect(recipient.open(second)).toEqual(message);
    expectCode(() => sender.seal.call(recipient, message), 'ERR_INVALID_STATE', 'only open');
    expectCode(() => recipient.open.call(sender, first), 'ERR_INVALID_STATE', 'only seal');
    for (const enc of [INVALID, sender.enc.slice(1)]) {
      expectCode(() => box.createRecipient(enc, secretKey), FAILED);
    }
  });

  test('a context cannot be copied, shows no secret, and ends when destroyed', () => {
    const sender = box.createSender(publicKey);
    expectCode(() => JSON.stringify(sender), 'ERR_INVALID_ARGUMENT', 'nonces');
    expect(() => structuredClone(sender)).toThrow('could not be cloned');
    expect(
      inspect(sender, { depth: 9, showHidden: true, customInspect: false }).match(/Uint8Array/g),
    ).toHaveLength(1);
    const twin = Object.create(
      Object.getPrototypeOf(sender),
      Object.getOwnPropertyDescriptors(sender),
    );
    expect(twin.seal(message)).not.toEqual(sender.seal(message));
    sender[Symbol.dispose]();
    expectCode(() => twin.seal(message), 'ERR_INVALID_STATE');
    expectCode(() => sender.export('', 32), 'ERR_INVALID_STATE');
  });
});
