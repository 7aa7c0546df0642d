import { createHash } from 'node:crypto';
import { loadEntry } from '../../scripts/load-api.ts';
import { BACKEND_NAMES } from '../../src/bindings/backend.ts';

/** [back end, a copy of the subpath on it] for describe.each. */
export function copiesOf(entry) {
  const load = (api) => Object.values(api).map((value) => value.backend?.());
  return BACKEND_NAMES.flatMap((name) => {
    try {
      return [[name, loadEntry(entry, name, load)]];
    } catch (error) {
      if (error.code === 'ERR_BACKEND' && !name.startsWith('wasm')) return [];
      throw error;
    }
  });
}

/** The same bytes on every run. */
export const seeded = (label, outputLength) =>
  Uint8Array.from(createHash('shake256', { outputLength }).update(label).digest());

export const toLittle = (value, length) =>
  Uint8Array.from({ length }, (_, i) => Number((value >> BigInt(8 * i)) & 255n));
export const fromLittle = (bytes) =>
  bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
