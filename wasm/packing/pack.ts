/** Runs pack.c, which it compiles for this machine at first use. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

const PACKER = '.cache/wasm/pack';
let compiled = false;

/** One text for them all. `unpackModule` returns the last. */
export function modulesToText(...modules: Uint8Array[]): string {
  if (!compiled) {
    mkdirSync('.cache/wasm', { recursive: true });
    execFileSync(process.env.CC ?? 'cc', ['-std=c23', '-O2', 'wasm/packing/pack.c', '-o', PACKER]);
    compiled = true;
  }
  const sizes = modules.map(({ length }) => String(length));
  return execFileSync(PACKER, sizes, {
    input: Buffer.concat(modules),
    encoding: 'ascii',
    stdio: 'pipe',
  });
}
