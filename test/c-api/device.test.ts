import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Board, buildFirmware } from '../../examples/device/board.ts';
import { FIRMWARE, readings } from '../../examples/device/gateway.ts';
import { createCollector } from '../../examples/sensor/server.ts';
import { compiler } from '../../native/firmware/toolchain.ts';
import { describeWith } from '../support/needs.ts';
import { output, ROOT } from '../support/project.ts';
import { hex, shake } from './support/c-api.ts';

const seed = shake('device');
const device = ecdh.keygen(seed).publicKey;
const { secretKey, publicKey } = ecdh.keygen();
const npm = (script, ...options) =>
  output(ROOT, ['npm', 'run', '--silent', script, '--', '2', ...options]);
/** Where each message lies among the bytes of its direction, with its length. */
const PLACES = {
  hello: ['up', 0, 98],
  'reading 0': ['up', 98, 22],
  'reading 1': ['up', 120, 22],
  reply: ['down', 0, 50],
  'receipt 0': ['down', 50, 19],
  'receipt 1': ['down', 69, 19],
};
const [FAILED, NOT_OURS, WRONG_RECEIPT] = [
  'ERR_DECRYPTION_FAILED',
  "the reply is not the gateway's",
  'the receipt is not for this reading',
];

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the example device', () => {
  let firmware: Uint8Array;
  let honest: Awaited<ReturnType<typeof session>>;

  /** Runs up to three readings. `change` may replace each byte of the message `name`. */
  async function session(name?, change?, party = {}) {
    const board = new Board(firmware, seed, publicKey);
    const wire = { up: [], down: [] };
    const [way, from, length] = PLACES[name] ?? [];
    const tap = (direction) => {
      function pass(byte) {
        const at = wire[direction].push(byte) - 1;
        return direction === way && at >= from && at < from + length
          ? change(at - from, byte, wire)
          : byte;
      }
      return new TransformStream({
        transform: (bytes, to) => to.enqueue(Uint8Array.from(bytes, pass)),
      });
    };
    const [{ readable, writable }, down] = [Duplex.toWeb(board), tap('down')];
    down.readable.pipeTo(writable).catch(() => {});
    const link = { readable: readable.pipeThrough(tap('up')), writable: down.writable };
    const trusts = (key) => hex(key) === hex(device);
    const accepted = [];
    try {
      for await (const reading of readings(link, { secretKey, trusts, ...party })) {
        if (accepted.push(reading) === 3) break;
      }
      return { accepted, wire };
    } catch (error) {
      return { accepted, wire, refusal: board.log.trim() || error.code };
    } finally {
      board.destroy();
    }
  }

  async function refuses(count, refusal, ...args) {
    const outcome = await session(...args);
    expect([outcome.accepted.length, outcome.refusal]).toEqual([count, refusal]);
  }
  const byteOf = (name, wire, at) => wire[PLACES[name][0]][PLACES[name][1] + at];

  beforeAll(async () => {
    firmware = buildFirmware('.cache/m0/device-test', FIRMWARE);
    honest = await session();
  });

  test('authenticates, and sends readings', () => {
    expect(honest.accepted.map((reading) => hex(reading.device))).toEqual(
      Array(3).fill(hex(device)),
    );
    for (const { celsius } of honest.accepted) expect(Math.abs(celsius - 22)).toBeLessThan(2);
  });

  test.each([
    ['hello', 97, 0, FAILED],
    ['reply', 0, 0, NOT_OURS],
    ['reading 1', 4, 1, FAILED],
    ['receipt 0', 18, 1, WRONG_RECEIPT],
  ])('a %s with byte %i changed is refused', (name, place, count, refusal) =>
    refuses(count, refusal, name, (at, byte) => (at === place ? byte ^ 0x80 : byte)),
  );

  test.each([
    ['hello', 0, NOT_OURS],
    ['reply', 0, NOT_OURS],
    ['reading 0', 0, FAILED],
  ])('a %s from another session is refused', (name, count, refusal) =>
    refuses(count, refusal, name, (at) => byteOf(name, honest.wire, at)),
  );

  test.each([
    ['reading', 1, FAILED],
    ['receipt', 2, WRONG_RECEIPT],
  ])('a %s from earlier in the session is refused', (kind, count, refusal) =>
    refuses(count, refusal, `${kind} 1`, (at, _, wire) => byteOf(`${kind} 0`, wire, at)),
  );

  test('no session comes of an untrusted device, or of another gateway', async () => {
    await refuses(0, 'ERR_UNTRUSTED_PEER', undefined, undefined, { trusts: () => false });
    await refuses(0, FAILED, undefined, undefined, { secretKey: ecdh.keygen().secretKey });
  });

  test('one command runs it', async () => {
    expect((await npm('device')).match(/^Reading \d: 2\d\.\d °C, decrypted$/gm)).toHaveLength(2);
  });
});

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the example sensor', () => {
  test.each([[56], [1144, '--post-quantum']])(
    'seals readings of %i bytes that the server opens',
    async (length, ...options) => {
      const line = `2\\d\\.\\d °C, opened from ${length} bytes\n`;
      expect(await npm('sensor', ...options)).toMatch(
        new RegExp(`^Reading 0: ${line}Reading 1: ${line}$`),
      );
    },
  );
});

test("the sensor's server refuses a replay, another sender and another length", async () => {
  const server = createCollector(secretKey, seed);
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const sealed = (psk) =>
    hpke(ecdh).seal(new Uint8Array(8), publicKey, {
      info: 'example reading v1',
      psk,
      pskId: 'sensor',
    });
  const statuses = [];
  for (const body of [
    sealed(shake('stranger')),
    sealed(seed).slice(1),
    sealed(seed),
    sealed(seed),
  ]) {
    statuses.push(
      (await fetch(`http://127.0.0.1:${server.address().port}`, { method: 'POST', body })).status,
    );
  }
  expect(statuses).toEqual([400, 400, 204, 409]);
});
