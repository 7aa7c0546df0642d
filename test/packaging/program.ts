/** A user's program that loads every entry of the package, and what it should report. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { backend, bytesToHex, ecdh, schnorr } from 'curve9767';
import { expect } from 'vitest';
import manifest from '../../package.json';

/** The entries that run in every runtime. `register` and `plugin` are tools for Node. */
export const ENTRIES = Object.keys(manifest.exports)
  .filter((path) => manifest.exports[path].module)
  .map((path) => `curve9767${path.slice(1)}`);

const CURVES = ENTRIES.filter((entry) => !/hpke|noise|sha256|aead|hybrid|\/age/.test(entry));

const EXERCISE = readFileSync(new URL('exercise.js', import.meta.url), 'utf8').replace(
  'export ',
  '',
);

export const PRINT = 'run().then((report) => console.log(JSON.stringify(report)));';

/** The source of a module that defines `run()`, and then does `ending`. */
export function program(style, ending = PRINT) {
  const load = (entry, i) =>
    style === 'import'
      ? `import * as e${i} from '${entry}';`
      : `const e${i} = require('${entry}');`;
  const all = ENTRIES.map((entry, i) => `'${entry}': e${i}`).join(', ');
  return [...ENTRIES.map(load), EXERCISE, `const run = () => exercise({ ${all} });`, ending].join(
    '\n',
  );
}

/** The back end of the checkout's own build, which an installed copy should pick as well. */
export const BEST = backend().name;
export const hasAddon = !BEST.startsWith('wasm');

const seed = (byte) => new Uint8Array(32).fill(byte);
const key = bytesToHex(
  ecdh.deriveKey(ecdh.keygen(seed(1)).secretKey, ecdh.keygen(seed(2)).publicKey, { info: 'test' }),
);
const RESULTS = {
  keys: [key, key],
  signature: bytesToHex(schnorr.sign(seed(4), schnorr.keygen(seed(3)).secretKey)),
  verified: [true, false],
  agreed: Object.fromEntries(CURVES.map((entry) => [entry, true])),
  digests: [createHash('sha256').update(seed(4)).digest('hex')],
  classes: { errors: 1, keys: 1 },
};

/** `report` is what `run()` gave, or its JSON. */
export function expectWorks(report, name, reason = '') {
  expect(typeof report === 'string' ? JSON.parse(report) : report).toEqual({
    name,
    reason: expect.stringContaining(reason),
    results: RESULTS,
  });
}
