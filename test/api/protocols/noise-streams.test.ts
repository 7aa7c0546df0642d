import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { seeded, text } from '../../support/apis.ts';
import { flipped, inPieces, optionsFor, suites } from '../../support/protocols.ts';

const FAILED = { code: 'ERR_DECRYPTION_FAILED' };
const same = (a, b) => expect(Buffer.compare(a, b)).toBe(0);

/** Two ends of a wire. `pass` gives the pieces for each message towards the second, or null to cut. */
function wire(pass = (message) => [message]) {
  let count = 0;
  const there = new TransformStream({
    transform(message, controller) {
      const pieces = pass(message, count++);
      if (!pieces) controller.terminate();
      for (const piece of pieces ?? []) controller.enqueue(piece);
    },
  });
  const back = new TransformStream();
  return [
    { readable: back.readable, writable: there.writable },
    { readable: there.readable, writable: back.writable },
  ];
}

const send = (connection, ...pieces) => ReadableStream.from(pieces).pipeTo(connection.writable);

describe.each([suites[0], suites.findLast(([title]) => /X25519 on wasm-simd/.test(title))])(
  '%s',
  (_, api, curve) => {
    const protocol = api.noise(curve);
    const pairs = [curve.keygen(), curve.keygen()];
    function begin(pattern, ends = wire(), ...changes) {
      const options = optionsFor(pattern, pairs, seeded('psk')).map((one, i) => ({
        ...one,
        ...changes[i],
      }));
      return [
        protocol.connect(ends[0], pattern, options[0]),
        protocol.accept(ends[1], pattern, options[1]),
      ];
    }
    const open = (...args) => Promise.all(begin(...args));
    const file = seeded('file', 200_000);

    test.each(['NN', 'IK', 'XXpsk3'])(
      '%s carries bytes both ways, however they are cut',
      async (pattern) => {
        const [client, server] = await open(
          pattern,
          wire((message) => [...inPieces(message, 1, 0, 30_001)]),
        );
        expect(server.peerPublicKey).toEqual(pattern[0] === 'X' ? pairs[0].publicKey : undefined);
        const [echoed] = await Promise.all([
          buffer(client.readable),
          send(client, file.subarray(0, 5), text(''), file.subarray(5)),
          server.readable.pipeTo(server.writable),
        ]);
        same(echoed, file);
        expect(client.handshakeHash).toEqual(server.handshakeHash);
        expect([server.peerPublicKey, client.peerPublicKey]).toEqual(
          pairs.map((pair) => (pattern === 'NN' ? undefined : pair.publicKey)),
        );
      },
    );

    test('its bytes are each message after its length, and an empty one at the end', async () => {
      const [end, other] = wire();
      const connecting = protocol.connect(end, 'NN');
      const [reader, writer, responder] = [
        other.readable.getReader(),
        other.writable.getWriter(),
        protocol.responder('NN'),
      ];
      async function next() {
        const framed = Buffer.from((await reader.read()).value);
        expect(framed.readUInt16BE()).toBe(framed.length - 2);
        return framed.subarray(2);
      }
      responder.read(await next());
      await writer.write(Uint8Array.of(0, 48, ...responder.write()));
      const [sent, transport] = [
        send(await connecting, file.subarray(0, 65520)),
        responder.transport(),
      ];
      for (const length of [65519, 1, 0])
        expect(transport.decrypt(await next())).toHaveLength(length);
      await sent;
    });

    test.each([
      ['cut before the end mark', (message, i) => (i === 3 ? null : [message])],
      [
        'cut within a message',
        (message, i) => (i === 3 ? null : [i === 2 ? message.subarray(0, 9) : message]),
      ],
      ['changed', (message, i) => [i === 2 ? flipped(message, 5) : message]],
      ['with a message dropped', (message, i) => (i === 2 ? [] : [message])],
      ['with a message repeated', (message, i) => (i === 2 ? [message, message] : [message])],
      ['with a forged end', (message, i) => (i === 3 ? [Uint8Array.of(0, 0)] : [message])],
    ])('a stream %s is an error', async (_, pass) => {
      const [client, server] = await open('NN', wire(pass));
      const sending = send(client, text('one'), text('two')).catch(() => {});
      await expect(buffer(server.readable)).rejects.toMatchObject(FAILED);
      await expect(server.writable.getWriter().write(text('late'))).rejects.toMatchObject(FAILED);
      await sending;
    });

    test('a slow reader holds the writer back, and an abort frees it', async () => {
      let sent = 0;
      const [client, server] = await open(
        'NN',
        wire((message) => (++sent ? [message] : [])),
      );
      const writer = client.writable.getWriter();
      const written = writer.write(new Uint8Array(100 * 65519)).catch(() => 'aborted');
      for (let i = 0; i < 20; i++) await setImmediate();
      expect(sent).toBeLessThan(6);
      await writer.abort('enough').catch(() => {});
      expect(await written).toBe('aborted');
      await expect(buffer(server.readable)).rejects.toBe('enough');
    });

    test('a refused peer fails both sides', async () => {
      const [client, server] = await Promise.allSettled(
        begin('IK', wire(), {}, { trusts: async () => false }),
      );
      expect([client.status, server.reason.code]).toEqual(['rejected', 'ERR_UNTRUSTED_PEER']);
    });

    test('a signal ends a handshake that hangs, and not a session', async () => {
      const [end, other] = wire();
      await expect(
        protocol.accept(end, 'NN', { signal: AbortSignal.timeout(5) }),
      ).rejects.toMatchObject({ name: 'TimeoutError' });
      await expect(other.readable.getReader().read()).rejects.toMatchObject({
        name: 'TimeoutError',
      });
      await expect(
        protocol.connect(wire()[0], 'NN', { signal: AbortSignal.abort('early') }),
      ).rejects.toBe('early');

      const hanging = new AbortController();
      const trusts = () => new Promise(() => hanging.abort('slow'));
      const [, stuck] = await Promise.allSettled(
        begin('IK', wire(), {}, { trusts, signal: hanging.signal }),
      );
      expect(stuck.reason).toBe('slow');

      const late = new AbortController();
      const [client, server] = await open('NN', wire(), { signal: late.signal });
      late.abort();
      same((await Promise.all([buffer(server.readable), send(client, file)]))[0], file);
    });

    test('wrong arguments are rejections that name them', async () => {
      const locked = wire()[0];
      locked.readable.getReader();
      for (const [part, ...args] of [
        ['Duplex.toWeb', new Duplex(), 'NN'],
        ['in use', locked, 'NN'],
        ['options.signal', wire()[0], 'NN', { signal: 5 }],
        ['handshakePayloads', wire()[0], 'NN', { handshakePayloads: true }],
        ['at most 3', wire()[0], 'NN', {}, 'more'],
      ]) {
        await expect(protocol.connect(...args)).rejects.toMatchObject({
          code: 'ERR_INVALID_ARGUMENT',
          message: expect.stringContaining(part),
        });
      }
    });

    test('a length that no handshake message has fails at once', async () => {
      const ends = wire((message) => [flipped(message, 0)]);
      const [, server] = await Promise.allSettled(begin('NN', ends));
      expect(server.reason).toMatchObject(FAILED);
    });

    test.each([false, true])(
      'answers a whole request over TCP, with allowHalfOpen %s',
      async (allowHalfOpen) => {
        const listener = createServer({ allowHalfOpen }).listen(0, '127.0.0.1');
        onTestFinished(() => void listener.close());
        await once(listener, 'listening');
        const socket = connect({ port: listener.address().port, host: '127.0.0.1', allowHalfOpen });
        const sockets = [socket, (await once(listener, 'connection'))[0]];
        const closed = sockets.map((one) => new Promise((resolve) => one.on('close', resolve)));
        const [client, server] = await open(
          'XX',
          sockets.map((one) => Duplex.toWeb(one)),
        );
        const answered = buffer(server.readable).then(async (request) => {
          await setTimeout(20);
          await send(server, ...Array(20).fill(request));
        });
        await send(client, file);
        same(await buffer(client.readable), Buffer.concat(Array(20).fill(file)));
        await Promise.all([answered, ...closed]);
      },
    );
  },
);
