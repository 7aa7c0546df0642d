/** Copies of an entry of the package in a browser, one on each WebAssembly back end. */
import type { Host } from './host.ts';

export const load: Host['load'] = async (entry, use) => {
  const copies = [];
  for (const name of ['wasm-simd', 'wasm-scalar']) {
    Reflect.set(globalThis, 'process', { env: { CURVE9767_BACKEND: name } });
    const api = await import(`/dist/${entry}.browser.js?${name}`);
    use(api);
    Reflect.deleteProperty(globalThis, 'process');
    copies.push([name, api] as [string, never]);
  }
  return copies;
};
