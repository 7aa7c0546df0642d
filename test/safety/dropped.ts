/**
 * `node --expose-gc dropped.ts ENTRY BACKEND` drops objects that hold secrets, in this thread and in
 * a worker that then ends. It prints a line before and after they are collected, and waits at each
 * while its memory is searched.
 */
import { once } from 'node:events';
import { readSync, writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, Worker } from 'node:worker_threads';
import { loadEntry } from '../../scripts/load-api.ts';
import { secretOf } from './secret-uses.ts';
import { familiesOn } from './subpaths.ts';

const argv = process.argv.slice(2);
const api = loadEntry(argv[0], argv[1], (loaded) => loaded.backend());
const families = [api.ecdh, api.schnorr, ...Object.values(familiesOn(argv[1]))];

/** Every maker has a live neighbour in memory, which must not keep a dropped secret there. */
const neighbours = [];

function holders(round) {
  const secret = secretOf(round, 0);
  const made = [
    ...families.map((family) => family.keygen(secret)),
    ...api.ecdh.keygenMany([secret]),
    api.schnorr.createSign().update(secret),
  ];
  neighbours.push(api.ecdh.keygen());
  secret.fill(0);
  return made;
}

function wait(title) {
  writeSync(1, `${title}\n`);
  if (!readSync(0, new Uint8Array(1))) process.exit();
}

if (isMainThread) {
  const held = [holders(0)];
  wait('held');
  held.pop();
  await once(new Worker(new URL(import.meta.url), { argv }), 'exit');
  for (let i = 0; i < 4; i++) await setTimeout(5, globalThis.gc());
  wait('dropped');
} else {
  neighbours.push(holders(1));
}
