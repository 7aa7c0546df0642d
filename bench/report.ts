/** Ratios and tables. A ratio is the baseline's time over ours, so more is better. */
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Run } from './engines.ts';
import type { Result, Timing } from './measure.ts';

const NATIVE = [
  'node:crypto',
  'sodium-native',
  'noise-handshake',
  'node:crypto, sodium-native',
  'sodium-native parts',
];
const WASM = [
  'libsodium.js',
  'dalek',
  'dalek, batch',
  'hash-wasm',
  'libsodium.js parts',
  'libsodium.js, dalek',
];

/** What a user of a back end could install instead: the first group that can do the job. */
function rivalsOf(backend: string): string[][] {
  if (backend === 'wasm-scalar') return [['noble'], WASM];
  return backend === 'wasm-simd' ? [WASM, ['WebCrypto', 'noble']] : [NATIVE, WASM];
}

export interface Comparison extends Timing {
  readonly peer?: string;
  readonly ratio?: number;
}

export function compare({ timings }: Result): Comparison[] {
  const peers = timings.filter((timing) => !timing.ours).sort((a, b) => a.median - b.median);
  return timings.map((timing) => {
    const rivals = rivalsOf(timing.name).map((group) =>
      peers.find(({ name }) => group.includes(name)),
    );
    const peer = timing.ours ? (rivals.find(Boolean) ?? peers[0]) : undefined;
    return peer ? { ...timing, peer: peer.name, ratio: peer.median / timing.median } : timing;
  });
}

export const microseconds = (time: number): string =>
  time < 1000 ? time.toPrecision(3) : time.toFixed(0);

export function table({ engine, results }: Run): string {
  const lines = results.flatMap((result) => [
    result.job,
    ...compare(result).map(({ name, median, spread, peer, ratio }) => {
      const time = `${microseconds(median).padStart(8)} µs ±${(50 * spread).toFixed(0).padStart(2)}%`;
      return `  ${name.padEnd(14)}${time}${ratio ? `  ${ratio.toFixed(2).padStart(6)}× ${peer}` : ''}`;
    }),
  ]);
  return [
    `== ${engine}: median time for one item, and the baseline's time over ours`,
    ...lines,
  ].join('\n');
}

export function cpuName(): string {
  const name = cpus()[0]?.model.trim() ?? process.arch;
  const info = process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8') : '';
  const [, family, model] = /cpu family\s*: (\d+)\nmodel\s*: (\d+)/.exec(info) ?? [];
  return family ? `${name} (family ${family}, model ${model})` : name;
}

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[values.length >> 1] as number;

/** The first row is the heading. Every column but the first is aligned right. */
export function markdownTable([heading = [], ...rows]: readonly (readonly string[])[]): string {
  const widths = heading.map((title, i) =>
    Math.max(3, title.length, ...rows.map((row) => row[i]?.length ?? 0)),
  );
  const line = (cells: readonly string[]): string =>
    `| ${widths.map((width, i) => (cells[i] ?? '')[i ? 'padStart' : 'padEnd'](width)).join(' | ')} |`;
  const rule = widths.map((width, i) => (i ? ':' : '').padStart(width, '-'));
  return [heading, rule, ...rows].map(line).join('\n');
}
