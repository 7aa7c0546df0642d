/** The service in processes of its own, for load.ts. It trusts that one client, and ends with it. */
import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { bytesToHex, ecdh } from 'curve9767';
import { x25519 } from 'curve9767/montgomery';
import { type Connection, noise } from 'curve9767/noise';
import { createService } from './service.ts';

const [name, client, workerCount] = process.argv.slice(2);
const curve = (name === 'X25519' ? x25519 : ecdh) as typeof ecdh;
const used = (): number => Object.values(process.cpuUsage()).reduce((a, b) => a + b);

async function usedBy(worker: Worker): Promise<number> {
  worker.send('usage');
  return (await once(worker, 'message'))[0];
}

function serve(key: string) {
  const trusts = (publicKey: Uint8Array): boolean => bytesToHex(publicKey) === client;
  return createService(noise(curve), { secretKey: curve.importKey(key).secretKey, trusts })
    .on('session', ({ readable, writable }: Connection) =>
      readable.pipeTo(writable).catch(() => {}),
    )
    .listen(0, '127.0.0.1');
}

if (cluster.isWorker) {
  process.send?.('ready');
  const [key] = await once(process, 'message');
  serve(key);
  process.on('message', () => process.send?.(used()));
} else {
  const { secretKey, publicKey } = curve.keygen();
  const workers = Array.from({ length: Number(workerCount) }, () => cluster.fork());
  const listening = workers.map(async (worker) => {
    await once(worker, 'message');
    worker.send(secretKey.export());
    return (await once(worker, 'listening'))[0];
  });
  const alone = workers.length ? undefined : serve(secretKey.export());
  if (alone) await once(alone, 'listening');
  const { port } = alone?.address() ?? (await Promise.all(listening))[0];
  process.send?.({ port, publicKey: bytesToHex(publicKey) });
  process.on('message', async () => {
    const times = await Promise.all(workers.map(usedBy));
    process.send?.(times.reduce((a, b) => a + b, used()));
  });
}
process.on('disconnect', () => process.exit());
