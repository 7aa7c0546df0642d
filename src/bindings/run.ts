/** Runs one call synchronously, and wipes the call buffer afterwards. */

import { type Bytes, CLEARED_BYTES, clearRegisters } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import type { Backend } from './backend.ts';
import type { Call } from './call.ts';
import { getLayout, type Layout } from './layout.ts';

/** Also clears the registers, with the copy of zeros that is all the wipe that a short call needs. */
export function wipeRecords(backend: Backend, layout: Layout, count: number): void {
  const end = layout.getOffset(count);
  clearRegisters(backend.buffer);
  if (end > CLEARED_BYTES) backend.buffer.fill(0, CLEARED_BYTES, end);
  for (let i = 0; i < layout.copies.length; i++) layout.copies[i]?.fill(0);
}

/** Returns the output, or null if the core finds the call invalid. */
export function runCall(call: Call): Bytes | null {
  const { backend } = call.nativeModule.load();
  const layout = getLayout(call);
  try {
    layout.writeHeader(backend.words, 1, backend.index);
    layout.write(backend.buffer, 0, call);
    backend.run(layout.external);
    return layout.read(backend.buffer, 0, call);
  } finally {
    wipeRecords(backend, layout, 1);
  }
}

export const assertValid = (output: Bytes | null): Bytes =>
  output ?? fail('ERR_BACKEND', 'the core rejected a value that it produced: memory is corrupt');
