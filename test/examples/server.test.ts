import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { bytesToHex, ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';
import { expect, onTestFinished, test } from 'vitest';
import { createKeyFile } from '../../examples/keys/file.ts';
import { ask, connect } from '../../examples/server/client.ts';
import { createService } from '../../examples/server/service.ts';
import { trustList } from '../../examples/server/trust.ts';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { startServer } from '../support/background.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, node, ROOT } from '../support/project.ts';

const example = (...args) => node(ROOT, ...args);
const protocol = noise(ecdh);
const [own, client] = [ecdh.keygen(), ecdh.keygen()];
const KEYS = { secretKey: client.secretKey, peerPublicKey: own.publicKey };
const MAIN = 'examples/server/main.ts';

async function service(settings = {}) {
  const sessions = [];
  const party = { secretKey: own.secretKey, trusts: trustList(bytesToHex(client.publicKey), '') };
  const server = createService(protocol, party, { milliseconds: 60_000, ...settings });
  server.on('session', (session) => {
    sessions.push(session);
    session.readable.pipeTo(session.writable).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    sessions,
    open: (keys = KEYS) => connect(protocol, new WebSocket(url), keys, 60_000),
    refusal: async () => (await once(server, 'refusal'))[0],
    async raw() {
      const socket = createConnection(port, '127.0.0.1')
        .resume()
        .on('error', () => {});
      const closed = new Promise((resolve) => socket.on('close', resolve));
      await once(server, 'connection');
      return { socket, closed };
    },
  };
}

test('200 clients at once each have their own session', async () => {
  const { open, sessions } = await service();
  const connections = await Promise.all(Array.from({ length: 200 }, () => open()));
  const texts = connections.map((_, i) => 'é'.repeat(i ? i : 2_000_000));
  expect(await Promise.all(connections.map((one, i) => ask(one, texts[i])))).toEqual(texts);
  const hashes = (all) => new Set(all.map(({ handshakeHash }) => bytesToHex(handshakeHash)));
  expect(hashes(connections).size).toBe(200);
  expect(hashes(sessions)).toEqual(hashes(connections));
});

test('a stranger, a swapped server key and a replay each fail alone', async () => {
  const { url, open, sessions, refusal } = await service();
  const codes = async (attempt) =>
    (await Promise.all([refusal(), attempt.catch((error) => error)])).map((error) => error?.code);
  const stranger = ecdh.keygen();
  const asking = (keys) => open({ ...KEYS, ...keys }).then((connection) => ask(connection, 'hi'));
  expect((await codes(asking({ secretKey: stranger.secretKey })))[0]).toBe('ERR_UNTRUSTED_PEER');
  expect(await codes(asking({ peerPublicKey: stranger.publicKey }))).toEqual(
    Array(2).fill('ERR_DECRYPTION_FAILED'),
  );
  expect(sessions).toEqual([]);

  const [socket, recorded] = [new WebSocket(url), []];
  socket.send = (bytes) =>
    WebSocket.prototype.send.call(socket, recorded[recorded.push(bytes) - 1]);
  expect(await ask(await connect(protocol, socket, KEYS), 'hi')).toBe('hi');
  const replay = new WebSocket(url);
  await once(replay, 'open');
  for (const bytes of recorded) replay.send(bytes);
  expect((await refusal()).code).toBe('ERR_DECRYPTION_FAILED');
  expect(sessions).toHaveLength(1);
});

test('the deadline runs from the accepted socket to the end of the handshake', async () => {
  const { url, open, raw, refusal } = await service({ milliseconds: 2000 });
  const session = await open();
  const [silent, trickling] = [await raw(), await raw()];
  const trickle = setInterval(() => trickling.socket.write('X-More: a\r\n'), 100);
  onTestFinished(() => clearInterval(trickle));
  trickling.socket.write('GET / HTTP/1.1\r\n');
  await once(new WebSocket(url), 'open');
  const [error] = await Promise.all([refusal(), silent.closed, trickling.closed]);
  expect(error.message).toContain('too long');
  expect(await ask(session, 'still here')).toBe('still here');
});

test('pending handshakes are capped, and sessions do not count', async () => {
  const { open, raw, sessions } = await service({ mostPending: 2 });
  const session = await open();
  await expect.poll(() => sessions.length).toBe(1);
  const waiting = [await raw(), await raw()];
  await (await raw()).closed;
  await expect(open()).rejects.toThrow('is not connected');
  expect(waiting.map(({ socket }) => socket.destroyed)).toEqual([false, false]);
  for (const { socket, closed } of waiting) await (socket.end() && closed);
  await setTimeout(50);
  expect(await Promise.all([session, await open()].map((one) => ask(one, 'hi')))).toEqual([
    'hi',
    'hi',
  ]);
});

test('plain HTTP is told to upgrade', async () => {
  const response = await fetch((await service()).url);
  expect([response.status, response.headers.get('upgrade')]).toEqual([426, 'websocket']);
});

test('a list of peers is read as people save it, or names its fault', () => {
  const [a, b, c] = [1, 2, 3].map(() => ecdh.keygen().publicKey);
  const trusts = trustList(
    `\ufeff${bytesToHex(a).toUpperCase()} # one\r\n\r\n ${bytesToHex(b)}`,
    'f',
  );
  expect([a, b, c].map(trusts)).toEqual([true, true, false]);
  expect(() => trustList(`\n${bytesToHex(a).slice(1)}`, 'f')).toThrow('f, line 2: expected');
  expect(() => trustList('00'.repeat(32), 'f')).toThrow('f, line 1: expected');
  expect(() => trustList('# nobody', 'f')).toThrow('f lists no public key');
  expect(() => trustList(`${Buffer.from(bytesToHex(a), 'utf16le')}`, 'f')).toThrow('UTF-16');
});

test('a list of peers takes the text that the command prints', async () => {
  const keyPath = join(createTestDirectory(), 'peer.key');
  const { publicKey, secretKey } = createKeyFile(keyPath, ecdh);
  const printed = await example('dist/cli.cjs', 'public', keyPath);
  const trusts = trustList(`# peers\n${printed}${bytesToHex(own.publicKey)}`, 'f');
  expect([publicKey, own.publicKey, client.publicKey].map(trusts)).toEqual([true, true, false]);
  expect(() => trustList(secretKey.export(), 'f')).toThrow(/f, line 1: .* is a secret key/);
});

function keyFiles(name) {
  const path = join(createTestDirectory(), name);
  const { publicKey } = createKeyFile(`${path}.key`, ecdh);
  const text = ecdh.exportPublicKey(publicKey);
  writeFileSync(`${path}.pub`, `${text}\n`);
  return { key: `${path}.key`, pub: `${path}.pub`, hex: bytesToHex(publicKey), text };
}

test('the commands serve on every core, and connect', async () => {
  const [server, peer] = ['server', 'client'].map(keyFiles);
  expect(await example('examples/keys/main.ts', 'public', server.key, 'ecdh')).toBe(
    `${server.hex}\n`,
  );
  const running = await startServer(MAIN, 'serve', server.key, peer.pub, '0');
  onTestFinished(running.stop);
  for (const message of ['one', 'two', 'three']) {
    expect(await example(MAIN, 'connect', peer.key, server.pub, running.url, message)).toBe(
      `The server echoed: ${message}\n`,
    );
  }
  await expect
    .poll(() => running.log.split(`A session with ${peer.hex}`).length, { timeout: 60_000 })
    .toBe(4);
  // The server disconnects an untrusted key, which the client's read or write may detect first.
  await expect(example(MAIN, 'connect', server.key, server.pub, running.url)).rejects.toMatchObject(
    { code: 1, stderr: expect.stringMatching(/cannot be decrypted|is not connected/) },
  );
});

describeWith({ Chromium: findChromium() }, 'the page', () => {
  test('talks to the server once its key is listed, and shows text as text', async () => {
    const [server, peers] = ['server', 'client'].map(keyFiles);
    const browser = await launchChromium(findChromium());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    async function send(key) {
      await page.fill('[name=server]', key);
      await page.fill('[name=message]', '<b>hello</b>');
      await page.click('button');
      return page.locator('output:not(:empty)').textContent();
    }
    const first = await startServer(MAIN, 'serve', server.key, peers.pub, '0');
    onTestFinished(first.stop);
    await page.goto(first.url);
    expect(await send('abc')).toContain('a raw key has 32');
    expect(await send(server.hex)).toContain('No session');

    appendFileSync(peers.pub, await page.textContent('#own'));
    await first.stop();
    const second = await startServer(MAIN, 'serve', server.key, peers.pub, new URL(first.url).port);
    onTestFinished(second.stop);
    expect(await send(` ${server.text.toUpperCase()} `)).toBe('The server echoed: <b>hello</b>');
  });
});

test('the load script prints a row for each curve, alone and in a cluster, and is bounded', async () => {
  const table = await example('examples/server/load.ts', '--handshakes=20', '--concurrency=5');
  expect(table).toMatch(/handshakes\/s.*p99 ms/);
  expect(table.match(/^│ (Curve9767|X25519).*?(│ +[\d.]+ +){3}│$/gm)).toHaveLength(4);
  await expect(example('examples/server/load.ts', '--handshakes=5001')).rejects.toThrow(
    '1 to 5000',
  );
});
