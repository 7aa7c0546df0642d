/** The sizes that the protocols are timed at. */
import { random } from '../inputs.ts';
import type { Case, Jobs } from '../measure.ts';

type Bytes = Uint8Array<ArrayBuffer>;

export const MESSAGE_BYTES = 64;
export const MANY = 1000;
export const HANDSHAKE_WARM_UP = 1000;

const SIZES = {
  '0 B': 0,
  '64 B': 64,
  '1 KiB': 1024,
  '5 KB': 5000,
  '64 KiB': 65519,
  '16 MiB': 2 ** 24,
};

/** One job for each size up to `most`. 64 KiB is short by what Noise's longest message is. */
export const bySize = (
  title: string,
  make: (message: Bytes, sizeName: string) => Case,
  most = Infinity,
): Jobs =>
  Object.fromEntries(
    Object.entries(SIZES)
      .filter(([, size]) => size <= most)
      .map(([name, size]) => [`${title} ${name}`, () => make(random(size), name)]),
  );
