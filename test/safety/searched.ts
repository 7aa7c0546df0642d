/**
 * `node --expose-gc searched.ts ENTRY BACKEND` goes through the uses of secrets. After each, and
 * after it has destroyed the keys, it prints a line and waits while its memory is searched.
 */
import { readSync, writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { loadEntries, loadEntry } from '../../scripts/load-api.ts';
import { KEYS, secretOf, secretUses } from './secret-uses.ts';
import { familiesOn } from './subpaths.ts';

const [entry, backend] = process.argv.slice(2);
const api = loadEntry(entry, backend, (loaded) => loaded.backend());
const families = familiesOn(backend);
const protocols =
  entry === 'index' &&
  loadEntries(
    ['hpke', 'noise', 'sha256', 'aead', 'oprf', 'frost', 'age', 'hybrid'],
    backend,
    (all) => {
      const entries = Object.assign({}, ...all);
      entries.hpke(api.ecdh).deriveKeyPair(entries.sha256(new Uint8Array()));
      entries.noise(api.ecdh).initiator('NN');
      entries.aead.generateKey().export();
      entries.voprf.keygen();
      entries.mlkem768Curve9767.keygen();
      return entries;
    },
  );

/** Runs far down the stack, so that what it leaves there is not written over before the search. */
const deep = (run, depth = 400) => (depth ? [deep(run, depth - 1)][0] : run());

function wipe(value) {
  if (Array.isArray(value)) value.forEach(wipe);
  else value?.fill?.(0);
}

function wait(state) {
  writeSync(1, `${JSON.stringify(state)}\n`);
  if (!readSync(0, new Uint8Array(1))) process.exit();
}

let round = 0;
// In the first pass the dynamic linker still saves registers to the stack, for each new function.
for (const pause of [() => {}, wait]) {
  for (const [kind, uses] of Object.entries(secretUses(api, families, protocols))) {
    for (const [title, use] of Object.entries(uses)) {
      round++;
      const seeds = Array.from({ length: KEYS }, (_, item) => secretOf(round, item));
      const [input, scalarBytes] = [secretOf(round, KEYS), secretOf(round, KEYS + 1)];
      const keys = seeds.map((seed) => (api[kind] ?? families[kind]).keygen(seed).secretKey);
      // Keys live through collections. It also leaves room, so that none moves a result below.
      globalThis.gc({ type: 'minor' });
      const scalar = api.Scalar.fromBytes(scalarBytes);
      let code = '';
      try {
        wipe(await deep(() => use({ keys, seeds, input, scalar })));
      } catch (error) {
        code = error.code ?? `${error}`;
      }
      wipe([seeds, input, scalarBytes]);
      await setImmediate();
      pause({ kind, title, round, code, live: true });
      for (const secret of [...keys, scalar]) secret.destroy();
      pause({ kind, title, round, code, live: false });
    }
  }
}
