/** What the library costs before it does any work. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { type BundleSize, bundleSize, IMPORTS } from '../scripts/bundle-sizes.ts';
import { runnableApis } from '../scripts/load-api.ts';
import { list } from './inputs.ts';
import { median } from './report.ts';

const LOADERS = [
  ['require', '.cache/first-exchange.cjs'],
  ['await import', '.cache/first-exchange.mjs'],
] as const;

const firstExchange = (load: string): string => `
  const start = process.hrtime.bigint();
  const { ecdh } = ${load}('curve9767');
  ecdh.getSharedSecret(ecdh.keygen().secretKey, ecdh.keygen().publicKey);
  const took = Number(process.hrtime.bigint() - start) / 1e6;
  console.log(took);`;

/** The median milliseconds from loading the package to a first key exchange, in a new process. */
export function startUp(roundCount: number): Record<string, number> {
  mkdirSync('.cache', { recursive: true });
  for (const [load, file] of LOADERS) writeFileSync(file, firstExchange(load));
  const time = (name: string, file: string): number => {
    const env = { ...process.env, CURVE9767_BACKEND: name };
    const once = (): number => Number(execFileSync(process.execPath, [file], { env }));
    return median(list(roundCount, once));
  };
  return Object.fromEntries(
    runnableApis().flatMap(([name]) =>
      LOADERS.map(([load, file]) => [`${load}, ${name}`, time(name, file)]),
    ),
  );
}

/** What a page downloads, by what it imports. */
export async function bundleBytes(): Promise<Record<string, BundleSize>> {
  const rows: Record<string, BundleSize> = {};
  for (const row of Object.values(IMPORTS)) rows[row.title] = await bundleSize(row);
  return rows;
}
