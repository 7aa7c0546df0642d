import { createHash } from 'node:crypto';
import { Duplex, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { bytes, hex, list, seeded } from '../../support/apis.ts';
import {
  copies,
  flipped,
  inPieces,
  suites,
  through,
  VECTORS,
  withRandom,
} from '../../support/protocols.ts';

const [START, CHUNK, SEALED] = [43, 65536, 65552];
const sha = (data) => createHash('sha256').update(data).digest('hex');
const failure = (stream, pieces) =>
  through(stream, pieces).then(
    () => ({}),
    (error) => error,
  );

describe.each(copies)('on %s', (_, { hpke, ecdh }) => {
  test.each(VECTORS.streams)('a stream of $length bytes is that of the vectors', async (v) => {
    const { secretKey, publicKey } = ecdh.keygen(bytes(v.skRm));
    const plaintext = new Uint8Array(v.length);
    const stream = withRandom([bytes(v.skEm)], () => hpke(ecdh).sealStream(publicKey));
    const sealed = await through(stream, [plaintext]);
    expect([sealed.length, sha(sealed)]).toEqual([v.sealedLength, v.sha256]);
    expect(sha(await through(hpke(ecdh).openStream(secretKey), [sealed]))).toBe(sha(plaintext));
  });
});

describe.each([suites[0], suites[1], suites.find(([title]) => /wasm-simd/.test(title))])(
  '%s',
  async (_, api, curve) => {
    const box = api.hpke(curve);
    const { secretKey, publicKey } = curve.keygen();
    const options = { info: 'backup', psk: seeded('psk'), pskId: 'one' };
    const plaintext = seeded('file', 3 * CHUNK + 100);
    const sealed = await through(box.sealStream(curve.prepare(publicKey), options), [plaintext]);
    const opening = () => box.openStream(secretKey, options);

    test.each([
      [[1, 0, 7, 4093]],
      [[CHUNK]],
      [[SEALED]],
      [[CHUNK - 1, CHUNK + 2]],
      [[43, 150_000]],
    ])('pieces of %j make no difference', async (sizes) => {
      const again = await through(
        box.sealStream(publicKey, options),
        inPieces(plaintext, ...sizes),
      );
      expect(again.length).toBe(sealed.length);
      expect(sha(await through(opening(), inPieces(again, ...sizes)))).toBe(sha(plaintext));
    });

    test('a cut, change, swap or extension fails, after only whole authentic chunks', async () => {
      const chunk = (i) => sealed.subarray(START + i * SEALED, START + (i + 1) * SEALED);
      const edges = list(4, (i) => START + i * SEALED).flatMap((at) => [
        at - 1,
        at,
        at + 1,
        at + 16,
      ]);
      const start = sealed.subarray(0, START);
      const cases = [
        ...[0, 5, 8, 9, 10, 11, ...edges, sealed.length - 1].map((at) => [
          at,
          sealed.subarray(0, at),
        ]),
        ...[0, 8, 10, 11, ...edges, sealed.length - 1].map((at) => [at, flipped(sealed, at)]),
        [START, Buffer.concat([start, chunk(1), chunk(0), chunk(2), chunk(3)])],
        [START + SEALED, Buffer.concat([start, chunk(0), chunk(2), chunk(3)])],
        [START + SEALED, Buffer.concat([start, chunk(0), chunk(3)])],
        ...[1, 16, SEALED].map((more) => [
          sealed.length,
          Buffer.concat([sealed, Buffer.alloc(more)]),
        ]),
        [sealed.length, Buffer.concat([sealed, sealed])],
      ];
      for (const [faultAt, wrong] of cases) {
        const { code, given } = await failure(opening(), [wrong]);
        const good = Math.max(0, Math.floor((faultAt - START) / SEALED));
        expect(code, `at ${faultAt}`).toBe('ERR_DECRYPTION_FAILED');
        expect(sha(given)).toBe(sha(plaintext.subarray(0, good * CHUNK)));
      }
      const other = box.openStream(secretKey, { ...options, info: 'other' });
      expect(await failure(other, [sealed])).toMatchObject({ code: 'ERR_DECRYPTION_FAILED' });
    });

    test('another curve, version or format is named', async () => {
      const other = curve === api.ecdh ? api.x25519 : api.ecdh;
      const foreign = await through(api.hpke(other).sealStream(other.keygen().publicKey), []);
      const names = curve === api.ecdh ? 'X25519, not Curve9767' : 'Curve9767, not X25519';
      expect((await failure(opening(), [foreign])).message).toContain(`for ${names}`);
      expect((await failure(opening(), [flipped(sealed, 8, 3)])).message).toContain('version 2');
      for (const wrong of [plaintext, plaintext.subarray(0, 3)]) {
        expect((await failure(opening(), [wrong])).message).toContain('not a sealed stream');
      }
      expect(await failure(box.sealStream(publicKey), ['text'])).toMatchObject({
        code: 'ERR_INVALID_ARGUMENT',
      });
    });

    test('one long piece is sealed only as fast as it is read', async () => {
      const stream = box.sealStream(publicKey);
      expect(stream).toBeInstanceOf(TransformStream);
      const [piece, reader] = [new Uint8Array(20 * CHUNK), stream.readable.getReader()];
      const writer = stream.writable.getWriter();
      const written = writer.write(piece).then(() => writer.close());
      const parts = [(await reader.read()).value, (await reader.read()).value];
      await setImmediate();
      piece.fill(1);
      reader.releaseLock();
      parts.push(...(await Array.fromAsync(stream.readable)));
      await written;
      const opened = await through(box.openStream(secretKey), parts);
      expect(opened.indexOf(1) / CHUNK).toBeOneOf([1, 2, 3]);
    });

    test('a cancelled reader or an aborted writer ends the other side', async () => {
      const [cancelled, aborted] = [box.sealStream(publicKey), opening()];
      const writer = cancelled.writable.getWriter();
      const written = writer.write(plaintext);
      await cancelled.readable.cancel('enough');
      await expect(written).rejects.toBe('enough');
      const stuck = box.sealStream(publicKey).writable.getWriter();
      const unread = expect(stuck.write(plaintext)).rejects.toBe('late');
      await setImmediate();
      await Promise.all([stuck.abort('late').catch(() => {}), unread]);
      await aborted.writable.abort('lost');
      await expect(aborted.readable.getReader().read()).rejects.toBe('lost');
    });

    test('a cancel() that races with close() resolves, and the close() rejects', async () => {
      const sealedText = await through(box.sealStream(publicKey, options), [seeded('text')]);
      for (const [stream, chunk] of [
        [box.sealStream(publicKey), seeded('text')],
        [opening(), sealedText],
      ]) {
        const writer = stream.writable.getWriter();
        await writer.write(chunk);
        const results = await Promise.allSettled([stream.readable.cancel(), writer.close()]);
        expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
      }
    });

    test('all output is readable after close() has resolved', async () => {
      const stream = box.sealStream(publicKey);
      await ReadableStream.from([plaintext.subarray(0, 5)]).pipeTo(stream.writable);
      const opened = await through(box.openStream(secretKey), [await buffer(stream.readable)]);
      expect(hex(opened)).toBe(hex(plaintext.subarray(0, 5)));
    });

    test("outlives its key, and works among Node's streams", async () => {
      const own = curve.importKey(secretKey.export()).secretKey;
      const stream = box.openStream(own, options);
      own.destroy();
      const opened = await buffer(Readable.from([sealed]).pipe(Duplex.fromWeb(stream)));
      expect(hex(opened)).toBe(hex(plaintext));
    });
  },
);
