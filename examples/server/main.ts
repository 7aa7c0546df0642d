/** The service on every core, as an echo, and a client for it. */
import cluster from 'node:cluster';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { availableParallelism } from 'node:os';
import { bytesToHex, type EcdhSecretKey, ecdh, hexToBytes } from 'curve9767';
import { type Connection, noise } from 'curve9767/noise';
import { buildSync } from 'esbuild';
import { command } from '../command.ts';
import { readKeyFile } from '../keys/file.ts';
import { ask, connect } from './client.ts';
import { createService } from './service.ts';
import { readPublicKeys, trustList } from './trust.ts';

const USAGE = `Usage: node examples/server/main.ts serve KEY_FILE PEERS_FILE PORT [HOST]
       node examples/server/main.ts connect KEY_FILE SERVER_FILE URL [MESSAGE]`;

function pageListener(): RequestListener {
  const entryPoints = [`${import.meta.dirname}/page.ts`];
  const [script] = buildSync({
    entryPoints,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  const files = new Map([
    ['/', { type: 'text/html', body: readFileSync(`${import.meta.dirname}/page.html`, 'utf8') }],
    ['/page.js', { type: 'text/javascript', body: script?.text }],
  ]);
  return ({ url = '' }, response) => {
    const file = files.get(url);
    response.writeHead(file ? 200 : 404, {
      'Content-Type': `${file?.type ?? 'text/plain'}; charset=utf-8`,
      'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'",
      Connection: 'close',
    });
    response.end(file?.body);
  };
}

function echo({ peerPublicKey, readable, writable }: Connection): void {
  console.log(`A session with ${bytesToHex(peerPublicKey as Uint8Array)}`);
  readable.pipeTo(writable).catch((error) => console.error(`Broken off: ${error.message}`));
}

function serve(
  secretKey: EcdhSecretKey,
  trusts: (key: Uint8Array) => boolean,
  port: number,
  host: string,
): void {
  if (cluster.isPrimary) {
    const workers = Array.from({ length: availableParallelism() }, () => cluster.fork());
    let listening = 0;
    cluster.on('listening', (_, address) => {
      if (++listening === workers.length)
        console.log(`Listening on http://${host}:${address.port}`);
    });
    cluster.on('exit', () => process.exit(1));
    return;
  }
  createService(noise(ecdh), { secretKey, trusts }, { onRequest: pageListener() })
    .on('session', echo)
    .on('refusal', (error: Error) => console.error(`Refused: ${error.message}`))
    .listen(port, host);
}

await command(async ([verb, keyFile, peersFile, where, more, ...extra]) => {
  if (!keyFile || !peersFile || !where || extra.length) throw new Error(USAGE);
  const { secretKey } = readKeyFile(keyFile, ecdh);
  const peers = readFileSync(peersFile, 'utf8');
  if (verb === 'serve' && /^\d+$/.test(where) && +where < 65536) {
    return serve(secretKey, trustList(peers, peersFile), +where, more ?? '127.0.0.1');
  }
  if (verb !== 'connect') throw new Error(USAGE);
  const [server = '', ...others] = readPublicKeys(peers, peersFile);
  if (others.length) throw new Error(`${peersFile} must list only the server's key`);
  const keys = { secretKey, peerPublicKey: hexToBytes(server) };
  const connection = await connect(noise(ecdh), new WebSocket(where), keys);
  console.log(`The server echoed: ${await ask(connection, more ?? 'hello')}`);
});
