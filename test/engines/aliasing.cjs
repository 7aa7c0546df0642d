/** Prints a digest of what each export of a module makes of the same inputs. */
const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');

const compiled = new WebAssembly.Module(readFileSync(process.argv[2]));
const { memory, ...cases } = new WebAssembly.Instance(compiled).exports;
const bytes = new Uint8Array(memory.buffer, 0, 128);
const inputs = Array.from({ length: 8 }, (_, i) =>
  createHash('shake128', { outputLength: bytes.length }).update(String(i)).digest(),
);

const digests = Object.entries(cases).map(([name, run]) => {
  const hash = createHash('sha256');
  for (const input of inputs) {
    bytes.set(input);
    run();
    hash.update(bytes);
  }
  return [name, hash.digest('hex')];
});
console.log(JSON.stringify(Object.fromEntries(digests)));
