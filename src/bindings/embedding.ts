/** A module is embedded as compressed text. wasm/packing/model.h defines it. */
import unpacker from '../generated/unpacker.ts';

/** See wasm/packing/unpack.c. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  buffer(): number;
  unpack(): number;
}

const MODULES_AT = 2 ** 18;

/** The last module of a text. */
export function unpackModule(text: string): Uint8Array<ArrayBuffer> {
  const { memory, buffer, unpack } = new WebAssembly.Instance(
    new WebAssembly.Module(new Uint8Array(unpacker)),
  ).exports as unknown as Exports;
  const bytes = new Uint8Array(memory.buffer, buffer());
  let start = MODULES_AT;
  let end = start;
  for (const part of text.split(' ')) {
    // A worklet has no TextEncoder.
    for (let i = 0; i < part.length; i++) bytes[i] = part.charCodeAt(i);
    start = end;
    end += unpack();
  }
  return bytes.slice(start, end);
}
