/** `npm run load [-- --handshakes N --concurrency N --workers N]` loads the service on loopback. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { backend, bytesToHex, ecdh, hexToBytes } from 'curve9767';
import { x25519 } from 'curve9767/montgomery';
import { noise } from 'curve9767/noise';
import WsSocket from 'ws';
import { command } from '../command.ts';
import { connect } from './client.ts';

const CURVES = { Curve9767: ecdh, X25519: x25519 as unknown as typeof ecdh };
const ROUNDS = 5;

interface Round {
  readonly perSecond: number;
  readonly p99: number;
  readonly serverMicroseconds: number;
}

const quantile = (values: number[], q: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(q * values.length) - 1] as number;

function bounded(name: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && +text >= 1 && +text <= most) return +text;
  throw new Error(`--${name} must be a whole number from 1 to ${most}`);
}

/** With no workers, the service is one process. */
async function start(name: keyof typeof CURVES, workers: number) {
  const curve = CURVES[name];
  const protocol = noise(curve);
  const { secretKey, publicKey: own } = curve.keygen();
  const args = [name, bytesToHex(own), String(workers)];
  const child = fork(new URL('load-target.ts', import.meta.url), args);
  const [{ port, publicKey }] = await once(child, 'message');
  const keys = { secretKey, peerPublicKey: curve.prepare(hexToBytes(publicKey)) };
  const suite = `${name}, ${workers ? `cluster of ${workers}` : 'one process'}`;

  async function serverTime(): Promise<number> {
    child.send('usage');
    return (await once(child, 'message'))[0];
  }

  async function round(handshakes: number, concurrency: number): Promise<Round> {
    const latencies: number[] = [];
    let left = handshakes;
    const used = await serverTime();
    const began = performance.now();
    const client = async (): Promise<void> => {
      while (left-- > 0) {
        const asked = performance.now();
        const socket = new WsSocket(`ws://127.0.0.1:${port}`) as unknown as WebSocket;
        const { readable, writable } = await connect(protocol, socket, keys, 60_000);
        // The server's own end mark shows that it has accepted this client.
        await Promise.all([writable.close(), readable.getReader().read()]);
        latencies.push(performance.now() - asked);
      }
    };
    await Promise.all(Array.from({ length: concurrency }, client));
    return {
      perSecond: (1000 * handshakes) / (performance.now() - began),
      p99: quantile(latencies, 0.99),
      serverMicroseconds: ((await serverTime()) - used) / handshakes,
    };
  }

  return { suite, round, rounds: [] as Round[], stop: () => child.disconnect() };
}

await command(async (args) => {
  const { values } = parseArgs({
    args,
    options: {
      handshakes: { type: 'string', default: '1000' },
      concurrency: { type: 'string', default: '100' },
      workers: { type: 'string', default: '2' },
    },
  });
  const handshakes = bounded('handshakes', values.handshakes, 5000);
  const concurrency = bounded('concurrency', values.concurrency, 500);
  const workers = bounded('workers', values.workers, 64);
  console.log(
    `Median of ${ROUNDS} interleaved rounds of ${handshakes} handshakes, ${concurrency} at a time,`,
    `each on a new connection. Back end: ${backend().name}.`,
  );

  const services = await Promise.all(
    [0, workers].flatMap((count) => [start('Curve9767', count), start('X25519', count)]),
  );
  for (const { round } of services) await round(handshakes, concurrency); // Warms the compiler.
  for (let i = 0; i < ROUNDS; i++) {
    for (const { round, rounds } of services) rounds.push(await round(handshakes, concurrency));
  }
  const rows = services.map(({ suite, rounds, stop }) => {
    stop();
    const median = (figure: keyof Round): number =>
      quantile(
        rounds.map((r) => r[figure]),
        0.5,
      );
    const row = {
      'handshakes/s': Math.round(median('perSecond')),
      'p99 ms': +median('p99').toFixed(1),
      'server CPU µs each': Math.round(median('serverMicroseconds')),
    };
    return [suite, row];
  });
  console.table(Object.fromEntries(rows));
});
