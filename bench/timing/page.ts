/** The timing test as it runs in a browser. */
import type { Api } from '../../scripts/load-api.ts';
import { load } from '../page-copies.ts';
import { type Result, type Settings, timeAll } from './probes.ts';

export async function run(settings: Settings): Promise<Result[]> {
  const copies = await load<Api>('index', (api) => api.backend());
  return timeAll(copies, settings, Reflect.get(globalThis, 'progress'));
}
