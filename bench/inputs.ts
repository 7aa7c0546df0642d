/** Random inputs, fresh at every run. */
import type { Case, Jobs } from './measure.ts';

type Bytes = Uint8Array<ArrayBuffer>;

export function random(length: number): Bytes {
  const bytes = new Uint8Array(length);
  crypto.getRandomValues(bytes.subarray(0, 65536));
  for (let filled = 65536; filled < length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

export const POOL = 64;

export const list = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

/** A case that takes its argument from a pool, so that no branch predictor learns one input. */
export const over =
  <T>(make: () => T, use: (input: T) => unknown, more: Partial<Case> = {}) =>
  (): Case => {
    const pool = list(POOL, () => make());
    return { run: (i) => use(pool[i % POOL] as T), ...more };
  };

export const MESSAGE_SIZES: Readonly<Record<string, number>> = {
  '1 KiB': 2 ** 10,
  '1 MiB': 2 ** 20,
  '256 MiB': 2 ** 28,
};

/** One job for each size of message. */
export const forSizes = (
  title: string,
  use: (message: Bytes) => unknown,
  sizes = Object.keys(MESSAGE_SIZES),
) =>
  Object.fromEntries(
    sizes.map((size) => [
      `${title} ${size}`,
      (): Case => {
        const message = random(MESSAGE_SIZES[size] as number);
        return { run: () => use(message) };
      },
    ]),
  );

/** A case that starts many asynchronous calls together. */
export const inFlight = (items: number, start: (i: number) => Promise<unknown>): Case => ({
  run: () => Promise.all(list(items, start)),
  items,
  awaited: true,
});

export const BATCH_SIZES = [1, 7, 64, 1000, 100_000];
export const ED25519_BATCH_SIZES = [2, 7, 20, 64, 200, 1000];

/** Messages beyond the usual 32 bytes. These are the jobs of Ed25519 on them. */
const LONG_MESSAGES: Readonly<Record<string, number>> = {
  '4 KiB': 2 ** 12,
  '1 MiB': 2 ** 20,
};

export const longMessageJobs = (
  sign: (message: Uint8Array<ArrayBuffer>) => Uint8Array,
  verify: (signature: Uint8Array, message: Uint8Array<ArrayBuffer>) => unknown,
): Jobs =>
  Object.fromEntries(
    Object.entries(LONG_MESSAGES).flatMap(([size, length]) => {
      const message = random(length);
      const verifying = (): Case => {
        const signature = Uint8Array.from(sign(message));
        return { run: () => verify(signature, message) };
      };
      return [
        [`ed25519 sign ${size}`, (): Case => ({ run: () => sign(message) })],
        [`ed25519 verify ${size}`, verifying],
      ];
    }),
  );
