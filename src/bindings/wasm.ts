/** The WebAssembly back ends. */

import { CALL_BUFFER_BYTES, MAX_DATA } from '../generated/constants.ts';
import { copySecret, createView, EMPTY_BYTES, getByteLength } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import { type Backend, type ExternalBuffers, getWords, type WasmFile } from './backend.ts';
import { unpackModule } from './embedding.ts';
import { runInTimeSlice } from './slices.ts';
import { wipeEngineStack } from './stack-wipe.ts';

/** See wasm/exports.c and wasm/probe/check.c. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  exchange(newPages: number): number;
  run(data: number, second: number, output: number): number;
  passes_probes(): number;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
}

const PAGE_BYTES = 65536;

/** `index` is the module's index in the file. */
export function createWasmBackend(file: WasmFile, index = 0): Backend {
  const module = typeof file === 'string' ? new WebAssembly.Module(unpackModule(file)) : file();
  return instantiate(module, index, 0);
}

/** Memory never shrinks, so a larger call buffer goes in an instance that is then dropped. */
function instantiate(module: WebAssembly.Module, index: number, pageCount: number): Backend {
  let currentExternal: ExternalBuffers | undefined;
  function copy(bufferIndex: number, address: number, offset: number, size: number): void {
    const view = createView(currentExternal?.[bufferIndex] as Uint8Array, offset, size);
    if (bufferIndex < MAX_DATA) memory.set(view, address);
    else view.set(memory.subarray(address, address + size));
  }
  const core = new WebAssembly.Instance(module, { host: { copy } }).exports as unknown as Exports;
  // An engine is a compiler that we do not control, and some have miscompiled these modules.
  if (!core.passes_probes()) throw new Error('this engine gets a known answer wrong');
  const start = core.exchange(pageCount) || fail('ERR_BACKEND', 'out of memory');
  const memory = new Uint8Array(core.memory.buffer);
  const callBuffer = createView(memory, start, pageCount * PAGE_BYTES || CALL_BUFFER_BYTES);
  const stackTop = core.emscripten_stack_get_current();

  const getExternalLength = (bufferIndex: number): number =>
    getByteLength(currentExternal?.[bufferIndex] ?? EMPTY_BYTES);

  function run(external: ExternalBuffers | undefined): void {
    currentExternal = external;
    let status: number | undefined;
    try {
      // A caller deep in recursion can overflow the engine's stack in mid-call. That leaves the
      // module's stack pointer where it was, and secrets in its buffers and the stack above them.
      core._emscripten_stack_restore(stackTop);
      status = external
        ? core.run(getExternalLength(0), getExternalLength(1), getExternalLength(2))
        : core.run(0, 0, 0);
    } finally {
      if (status === undefined) {
        memory.fill(0, callBuffer.byteOffset);
        external?.[MAX_DATA]?.fill(0);
      }
      currentExternal = undefined;
    }
    wipeEngineStack();
    if (!status) fail('ERR_BACKEND', 'the WebAssembly module rejected a call');
  }

  function runBuffer(buffer: Uint8Array, external: ExternalBuffers | undefined): void {
    const used = callBuffer.subarray(0, buffer.length);
    try {
      used.set(buffer);
      run(external);
      copySecret(buffer, used);
    } finally {
      used.fill(0);
    }
  }

  return {
    index,
    buffer: callBuffer,
    words: getWords(callBuffer),
    run,
    runBuffer,
    runAsync: (buffer, external) => runInTimeSlice(() => runBuffer(buffer, external)),
    createLarger: (size) => instantiate(module, index, Math.ceil(size / PAGE_BYTES)),
    threadCount: 0,
  };
}
