/** Cancelling, closing and aborting each direction of a Noise connection. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startSession } from '../../../src/protocols/noise/session.ts';
import { openConnection } from '../../../src/protocols/noise/streams.ts';
import { readAgreement } from '../../../src/schemes/protocol-agreement.ts';
import { text } from '../../support/apis.ts';
import { suites } from '../../support/protocols.ts';

const LINGER_TIMEOUT_MS = 10_000;
/** Larger than the socket buffers of both ends. */
const LARGE = Buffer.alloc(12_000_001, 'abcdefg');
const protocol = noise(ecdh);

const openPair = ([first, second], { connect, accept } = protocol) =>
  Promise.all([connect(first, 'NN'), accept(second, 'NN')]);
const sendAndClose = ({ writable }, ...chunks) => ReadableStream.from(chunks).pipeTo(writable);
const expectBytes = (actual, expected) => expect(Buffer.compare(actual, expected)).toBe(0);
const waitForClose = (socket) =>
  socket.closed || new Promise((resolve) => socket.once('close', resolve));
const isPending = (promise) =>
  Promise.race([Promise.allSettled([promise]).then(() => false), delay(50, true)]);

async function writeUntilRejected({ writable }) {
  const writer = writable.getWriter();
  try {
    for (;;) await writer.write(LARGE.subarray(0, 100_000)).then(() => delay(0));
  } catch {
    return 'rejected';
  }
}

async function writeUntilBuffered(writer, socket) {
  while (socket.writableLength < 30_000) await writer.write(new Uint8Array(1000));
}

async function listen(allowHalfOpen) {
  const listener = createServer({ allowHalfOpen }).listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  const accepted = once(listener, 'connection').then(([socket]) => socket);
  return { port: listener.address().port, accepted };
}

async function openTcpPair(allowHalfOpen, implementation) {
  const { port, accepted } = await listen(allowHalfOpen);
  const sockets = [connect({ port, host: '127.0.0.1', allowHalfOpen }), await accepted];
  onTestFinished(() => sockets.map((socket) => socket.destroy()));
  const duplexes = sockets.map((socket) => Duplex.toWeb(socket));
  const [client, server] = await openPair(duplexes, implementation);
  return { client, server, sockets, waitForRelease: () => Promise.all(sockets.map(waitForClose)) };
}

/** `closeSink` runs when the client's underlying writable is closed. */
function createMemoryDuplexes(closeSink) {
  const [up, down] = [new TransformStream({ flush: closeSink }), new TransformStream()];
  return [
    { readable: down.readable, writable: up.writable },
    { readable: up.readable, writable: down.writable },
  ];
}

async function openMemoryPair() {
  const duplexes = createMemoryDuplexes();
  const [client, server] = await openPair(duplexes);
  // Web streams expose their state only to the holder of the lock, or to Node's own helpers.
  const streams = duplexes.flatMap(Object.values);
  const waitForRelease = () => Promise.allSettled(streams.map((stream) => finished(stream)));
  return { client, server, waitForRelease };
}

// The test timeout is below the linger timeout, so that timer cannot be what releases a socket.
describe.each([
  ['TCP', () => openTcpPair(false)],
  ['TCP with allowHalfOpen', () => openTcpPair(true)],
  ['an in-memory pair', openMemoryPair],
])('over %s', { timeout: LINGER_TIMEOUT_MS - 500 }, (_, open) => {
  test.each([1000, LARGE.length])('a reply of %i bytes arrives after cancel()', async (length) => {
    const { client, server, waitForRelease } = await open();
    const writer = client.writable.getWriter();
    await writer.write(text('request'));
    for await (const _request of server.readable) break;
    const reply = LARGE.subarray(0, length);
    const received = buffer(client.readable).finally(() => writer.close().catch(() => {}));
    await sendAndClose(server, reply);
    expectBytes(await received, reply);
    await waitForRelease();
  });

  test('cancel() does not block a peer that reads only after a large write', async () => {
    const { client, server, waitForRelease } = await open();
    await server.readable.cancel();
    const replied = sendAndClose(server, LARGE);
    await sendAndClose(client, LARGE);
    expectBytes(await buffer(client.readable), LARGE);
    await Promise.all([replied, waitForRelease()]);
  });

  test('a slow, large reply arrives after close() has resolved', async () => {
    const { client, server, waitForRelease } = await open();
    const request = buffer(server.readable);
    await sendAndClose(client, LARGE);
    expectBytes(await request, LARGE);
    await delay(50);
    const replied = sendAndClose(server, LARGE);
    expect(await isPending(replied)).toBe(true);
    expectBytes(await buffer(client.readable), LARGE);
    await Promise.all([replied, waitForRelease()]);
  });

  test('both sides can close at the same time', async () => {
    const { client, server, waitForRelease } = await open();
    const sides = [client, server];
    const received = Promise.all(sides.map(({ readable }) => buffer(readable)));
    await Promise.all(sides.map((side, i) => sendAndClose(side, text(`from ${i}`))));
    expect((await received).map(String)).toEqual(['from 1', 'from 0']);
    await waitForRelease();
  });

  test('abort() after cancel() rejects a blocked write and fails the peer', async () => {
    const { client, server, waitForRelease } = await open();
    await client.readable.cancel();
    const writer = client.writable.getWriter();
    const written = writer.write(LARGE);
    expect(await isPending(written)).toBe(true);
    await Promise.allSettled([writer.abort('aborted'), written]);
    await expect(written).rejects.toBe('aborted');
    // An in-memory pair forwards the reason. TCP truncates the stream or resets the connection.
    const error = await buffer(server.readable).catch((reason) => reason);
    expect(error.code ?? error).toBeOneOf(['aborted', 'ERR_DECRYPTION_FAILED', 'ECONNRESET']);
    await waitForRelease();
  });

  test('a blocked write and the close after it reject when the peer aborts', async () => {
    const { client, server } = await open();
    const writer = client.writable.getWriter();
    const results = Promise.allSettled([writer.write(LARGE), writer.close()]);
    expect(await isPending(results)).toBe(true);
    await server.writable.abort();
    expect((await results).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  });
});

describe.each([false, true])('with allowHalfOpen %s', (allowHalfOpen) => {
  test.each([
    { shouldCancel: false, shouldExit: true },
    { shouldCancel: true, shouldExit: true },
    { shouldCancel: false, shouldExit: false },
    { shouldCancel: true, shouldExit: false },
  ])('a sender process delivers every byte and exits: %j', async (options) => {
    const { port, accepted } = await listen(allowHalfOpen);
    const argument = JSON.stringify({ port, allowHalfOpen, ...options });
    const child = spawn(process.execPath, ['test/api/protocols/noise-sender.mjs', argument]);
    onTestFinished(() => void child.kill());
    const exited = once(child, 'exit');
    const server = await protocol.accept(Duplex.toWeb(await accepted), 'NN');
    const [byteCount] = await once(child.stdout, 'data');
    await delay(100);
    expect(await buffer(server.readable)).toHaveLength(Number(byteCount));
    await server.writable.close().catch(() => {});
    expect(await exited).toEqual([0, null]);
  });

  test('close() rejects if the socket is reset before the flush', async () => {
    const { client, sockets } = await openTcpPair(allowHalfOpen);
    const writer = client.writable.getWriter();
    await writeUntilBuffered(writer, sockets[0]);
    const closed = writer.close();
    sockets[1].resetAndDestroy();
    await expect(closed).rejects.toMatchObject({ code: expect.stringMatching(/RESET|PIPE/) });
  });
});

test.each([suites[0], suites.findLast(([title]) => /X25519 on wasm-simd/.test(title))])(
  'close() flushes the socket of either role, and sends no FIN while reading: %s',
  async (_, api, curve) => {
    const { write } = Duplex.prototype;
    for (const [index, role] of ['client', 'server'].entries()) {
      const pair = await openTcpPair(false, api.noise(curve));
      const [socket, writer] = [pair.sockets[index], pair[role].writable.getWriter()];
      await writeUntilBuffered(writer, socket);
      const received = delay(50).then(() => buffer(pair[index ? 'client' : 'server'].readable));
      await writer.close();
      expect([socket.writableLength, socket.writableEnded]).toEqual([0, false]);
      await received;
    }
    expect(Duplex.prototype.write).toBe(write);
  },
);

test('a peer that keeps sending after cancel() gets the whole reply, then a write error', async () => {
  const { client, server, waitForRelease } = await openTcpPair(false);
  const sending = writeUntilRejected(client);
  await server.readable.cancel();
  const [received] = await Promise.all([buffer(client.readable), sendAndClose(server, LARGE)]);
  expectBytes(received, LARGE);
  expect(await sending).toBe('rejected');
  await waitForRelease();
});

test('a blocked write rejects when the socket ends without a drain event', async () => {
  const { client, server, sockets } = await openTcpPair(false);
  const written = client.writable.getWriter().write(LARGE);
  expect(await isPending(written)).toBe(true);
  sockets[1].end();
  buffer(server.readable).catch(() => {});
  await expect(written).rejects.toMatchObject({ code: 'ERR_DECRYPTION_FAILED' });
});

describe('a half-open peer that never closes is released by the linger timeout', () => {
  async function closeAndExpire(startPeer) {
    const { client, server, sockets } = await openTcpPair(true);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const peerResult = startPeer(client);
    await server.readable.cancel();
    const closed = sendAndClose(server, text('reply'));
    expect(String(await buffer(client.readable))).toBe('reply');
    expect(await isPending(closed)).toBe(true);
    vi.advanceTimersByTime(LINGER_TIMEOUT_MS);
    await waitForClose(sockets[1]);
    return { closed, peerResult };
  }

  test('close() resolves if the peer is idle', async () => {
    const { closed } = await closeAndExpire(() => {});
    await expect(closed).resolves.toBeUndefined();
  });

  test('close() rejects if the peer is still sending', async () => {
    const { closed, peerResult } = await closeAndExpire(writeUntilRejected);
    await expect(closed).rejects.toMatchObject({ code: 'ERR_INVALID_STATE' });
    expect(await peerResult).toBe('rejected');
  });
});

test.each(['resolve', 'reject'])(
  'the last close() waits for the underlying close to %s',
  async (outcome) => {
    const sinkClose = Promise.withResolvers();
    const [client, server] = await openPair(createMemoryDuplexes(() => sinkClose.promise));
    await Promise.all([buffer(client.readable), server.writable.close()]);
    const closed = client.writable.close();
    expect(await isPending(closed)).toBe(true);
    sinkClose[outcome]('sink error');
    const [{ reason }] = await Promise.allSettled([closed]);
    expect(reason).toBe(outcome === 'reject' ? 'sink error' : undefined);
  },
);

test.each([
  ['cancel', 'close'],
  ['close', 'cancel'],
  ['close', 'read'],
  ['read', 'close'],
  ['cancel', 'abort'],
])('the keys are wiped after %s and %s, and no earlier', async (first, second) => {
  const duplexes = createMemoryDuplexes();
  const session = startSession(readAgreement(ecdh), 'initiator', 'NN', {});
  const [client, server] = await Promise.all([
    openConnection(session, duplexes[0]),
    protocol.accept(duplexes[1], 'NN'),
  ]);
  const steps = {
    cancel: () => client.readable.cancel(),
    close: () => client.writable.close(),
    abort: () => client.writable.abort(),
    read: () => Promise.all([server.writable.close(), buffer(client.readable)]),
  };
  await steps[first]();
  expect(session.state.some(Boolean)).toBe(true);
  await steps[second]();
  expect(session.state.some(Boolean)).toBe(false);
});
