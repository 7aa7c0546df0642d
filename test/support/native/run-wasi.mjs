/** Runs a test program that was compiled to WebAssembly. */
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const wasi = new WASI({ version: 'preview1' });
const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const instance = new WebAssembly.Instance(module, wasi.getImportObject());
wasi.initialize(instance);
process.exitCode = instance.exports.start();
