/** The benchmark as it runs in a browser. */

import type { Host } from './host.ts';
import { measure, type Result, type Settings } from './measure.ts';
import { load } from './page-copies.ts';
import { sharedContenders } from './suites.ts';

async function loadDalek(): Promise<Host['dalek']> {
  const path = '/bench/dalek/pkg/dalek';
  const response = await fetch(`${path}_bg.wasm`);
  if (!response.ok) return undefined;
  return {
    library: await import(`${path}.js`),
    module: new Uint8Array(await response.arrayBuffer()),
  };
}

export async function run(settings: Settings): Promise<Result[]> {
  const contenders = await sharedContenders({ browser: true, load, dalek: await loadDalek() });
  return measure(contenders, settings, Reflect.get(globalThis, 'progress'));
}
