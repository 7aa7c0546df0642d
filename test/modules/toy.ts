/** A module that nothing else knows of, whose manifest has no word about secrets. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { include, linkedList } from '../../native/gen/emit.ts';
import { ANY_LENGTH, LONG_OUTPUT } from '../../native/gen/manifest.ts';
import { outputsOf } from '../../native/gen/outputs.ts';
import { coreOf } from '../support/native/cores.ts';

const FAULTS = ['BRANCH', 'DEPTH', 'OVERRUN'];

/** Generates its files in a directory of this name, and gives its manifest. */
export function toyModule(name, fault) {
  const directory = `.cache/modules/${name}`;
  const [unit, firmware, probe] = ['unit.c', 'firmware.c', 'probe.h'].map(
    (f) => `${directory}/${f}`,
  );
  const from = (...paths) => paths.map((path) => include(directory, path)).join('');
  const handlers =
    FAULTS.map((one) => `#define PLANTED_${one} ${+(one === fault)}\n`).join('') +
    from(`${directory}/generated/toy.h`, 'test/modules/toy.h');
  const module = {
    name: 'toy',
    directory,
    operations: {
      reverse: { inputs: { bytes: 32 }, output: 32, firmwareStack: 320 },
      mask: {
        inputs: { key: 32 },
        data: { summands: ANY_LENGTH, text: ANY_LENGTH },
        output: LONG_OUTPUT,
      },
    },
    stack: 1024,
    getKnownAnswers: () => [],
    backends: { portable: { single: 'portable' } },
    sources: [unit],
    generated: {
      [unit]: () => `#define UNIT portable\n${handlers}${from('native/src/runtime/unit.h')}`,
      [probe]: () => `enum { ITEM_BYTES = 1 };
        static void exercise(uint8_t items[1][1]) { items[0][0]++; }
        ${from('wasm/probe/probe.h')}`,
      [firmware]: () => `${from('native/firmware/small_build.h')}${handlers}
        ${from('native/firmware/run.h')}
        void toy_reverse(uint8_t *to, uint8_t *from) {
          uint8_t valid;
          RUN(reverse, (&(call){1, .inputs = {{from}}, .output = {to}, .valid = {&valid}}));
        }`,
    },
    wasm: {
      selfTest: probe,
      reference: unit,
      plain: { name, flags: ['-Os'], testedUnits: [unit] },
    },
    library: { host: [], firmware: [firmware] },
    samples: 'test/support/native/samples/toy.h',
  };
  mkdirSync(`${directory}/generated`, { recursive: true });
  for (const [path, make] of Object.entries(outputsOf(module))) writeFileSync(path, make());
  return module;
}

/** A core of these modules, linked by a list in the directory of the last. */
export function linked(...set) {
  const { directory } = set.at(-1);
  writeFileSync(`${directory}/list.c`, linkedList(directory, set));
  return coreOf(directory, set, `${directory}/list.c`);
}
