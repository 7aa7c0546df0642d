/** The arguments of a C function, laid out in one block of memory. */

/** Bytes that lie at a multiple of 8, as a struct with words in it must. */
export class Aligned extends Uint8Array {}

/**
 * Bytes are passed by address, and copied back afterwards. An array is passed by address too, as a
 * struct whose fields each have a pointer's size. A string is the function of that name.
 */
export type Argument = bigint | number | string | Uint8Array | null | readonly Argument[] | Part;

/** The address of a part of some bytes. */
interface Part {
  readonly within: Uint8Array;
  readonly at: number;
}

export interface Layout {
  block: Uint8Array;
  /** Each argument's value. */
  words: bigint[];
  copyBack(block: Uint8Array): void;
}

export interface Memory {
  /** That of the block. */
  readonly address: bigint;
  /** How far past a multiple of 8 all bytes lie that are not Aligned. */
  readonly misalignment: number;
  readonly pointerBytes: number;
  addressOf(name: string): bigint;
}

export function layOut(args: readonly Argument[], memory: Memory): Layout {
  const { address, misalignment, pointerBytes } = memory;
  const places = new Map<Uint8Array, number>();
  let size = 0;
  function placed(bytes: Uint8Array): bigint {
    if (!places.has(bytes)) {
      places.set(bytes, size + (bytes instanceof Aligned ? 0 : misalignment));
      size += (misalignment + bytes.length + 8) & ~7;
    }
    return address + BigInt(places.get(bytes) as number);
  }
  function wordOf(argument: Argument): bigint {
    if (argument instanceof Uint8Array) return placed(argument);
    if (typeof argument === 'bigint') return argument;
    if (argument === null || typeof argument === 'number') return BigInt(argument ?? 0);
    if (typeof argument === 'string') return memory.addressOf(argument);
    if ('within' in argument) return placed(argument.within) + BigInt(argument.at);
    const fields = argument.map(wordOf);
    const words =
      pointerBytes === 8 ? BigUint64Array.from(fields) : Uint32Array.from(fields, Number);
    return placed(new Aligned(words.buffer));
  }
  const words = args.map(wordOf);
  const block = new Uint8Array(size);
  for (const [bytes, place] of places) block.set(bytes, place);
  return {
    block,
    words,
    copyBack(after) {
      for (const [bytes, place] of places) {
        if (after[place + bytes.length]) throw new Error('The function wrote past an argument.');
        bytes.set(after.subarray(place, place + bytes.length));
      }
    },
  };
}
