/** `node overflow.ts ENTRY BACKEND` calls the API at the stack's limit, then in a worker too. */
import { deepEqual } from 'node:assert/strict';
import { isMainThread, Worker } from 'node:worker_threads';
import { loadEntry } from '../../scripts/load-api.ts';
import { atStackLimit } from './stack-limit.ts';

const argv = process.argv.slice(2);
const { ecdh, schnorr, Point, Scalar } = loadEntry(argv[0], argv[1], (api) => api.backend());
const message = new Uint8Array(5000).fill(1);
const [own, signer] = [ecdh.keygen(message), schnorr.keygen(message)];
const points = Array(128).fill(Point.fromBytes(own.publicKey));
const scalars = points.map(() => Scalar.reduce(message));
const calls = [
  () => ecdh.deriveKey(own.secretKey, signer.publicKey),
  () => schnorr.sign(message, signer.secretKey),
  () => Point.msm(points, scalars).toBytes(),
  () => Point.msmVartime(points, scalars).toBytes(),
];

const expected = calls.map((call) => call());
for (let round = 0; round < 5; round++) deepEqual(calls.map(atStackLimit), expected);

// A worker's thread has far less stack beyond JavaScript's limit than the main thread has.
if (isMainThread) new Worker(new URL(import.meta.url), { argv });
else console.log('survived');
