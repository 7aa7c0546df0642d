/** The layout of calls in a call buffer, which native/gen/layout.ts defines. */

import * as constants from '../generated/constants.ts';
import {
  allocateOffHeap,
  type Bytes,
  clearRegisters,
  EMPTY_BYTES,
  getByteLength,
  setBytes,
  writeBounded,
} from '../runtime/bytes.ts';
import type { ExternalBuffers } from './backend.ts';
import type { Call, Shape } from './call.ts';
import { borrowCopyBuffer } from './copy-buffer.ts';

/** Longer data is not copied into a record, but passed as an external buffer. */
export const MAX_INLINE_BYTES = 1024;
/** The same for an output, which allows for what sealing adds. */
export const MAX_INLINE_OUTPUT_BYTES: number = MAX_INLINE_BYTES + 128;
/** The limit for data that would be copied anyway. Too few longer records fit to fill the lanes. */
const MAX_ASYNC_INLINE_BYTES = 2 ** 16;

const getData = ({ shape, values }: Call, index: number): Uint8Array | undefined =>
  values[1 + shape.inputLengths.length + index] as Uint8Array | undefined;

const getDataLength = (data: Uint8Array | undefined): number => (data ? getByteLength(data) : 0);

const getOutputLength = ({ output }: Call): number =>
  typeof output === 'number' ? output : getByteLength(output);

/** Calls with the same layout can run as the records of one native call. */
export class Layout {
  readonly shape: Shape;
  readonly option: number;
  /** The lengths within a record, which are 0 for what is external. */
  readonly dataLengths = [0, 0];
  readonly outputLength: number;
  readonly outputOffset: number;
  readonly stride: number;
  readonly external: ExternalBuffers | undefined;
  /** The external buffers that are the layout's own copies. */
  readonly copies: Uint8Array[] = [];
  /** Views of the outputs in the back end's own buffer. Creating one costs as much as a copy. */
  readonly #outputViews: (Uint8Array | undefined)[] = [undefined];
  readonly #callBuffer: Uint8Array;

  /** `isDeferred` means that the caller's data may change before the call runs. */
  constructor(call: Call, isDeferred: boolean) {
    const { shape, values, output } = call;
    const length = getOutputLength(call);
    const external: ExternalBuffers = [undefined, undefined, undefined];
    if (shape.outputLength === constants.LONG_OUTPUT && length > MAX_INLINE_OUTPUT_BYTES) {
      external[constants.MAX_DATA] = typeof output === 'number' ? allocateOffHeap(length) : output;
    }
    this.#callBuffer = call.nativeModule.load().backend.buffer;
    this.shape = shape;
    this.option = values[0] ?? 0;
    this.outputLength = external[constants.MAX_DATA] ? 0 : length;
    this.outputOffset = shape.inputLengths.reduce((sum, inputLength) => sum + inputLength, 0);
    let size = this.outputOffset + this.outputLength;
    for (let i = 0; i < (shape.copyPolicies?.length ?? 0); i++) {
      const policy = shape.copyPolicies?.[i];
      const data = getData(call, i) as Uint8Array;
      const dataLength = getDataLength(data);
      const isCopied = policy === 'always' || (policy === 'async' && isDeferred);
      if (dataLength <= (isCopied && isDeferred ? MAX_ASYNC_INLINE_BYTES : MAX_INLINE_BYTES)) {
        this.dataLengths[i] = dataLength;
        size += dataLength;
      } else if (isCopied) {
        // The builds for pages fold this condition, and so leave out the reuse.
        const copy =
          typeof module === 'object' && !isDeferred && !this.copies.length
            ? borrowCopyBuffer(dataLength)
            : allocateOffHeap(dataLength);
        this.copies.push(copy);
        writeBounded(copy, 0, dataLength, data);
        external[i] = copy;
      } else external[i] = data;
    }
    this.external = (external[0] ?? external[1] ?? external[2]) && external;
    this.stride = (size + constants.RECORD_ALIGNMENT) & -constants.RECORD_ALIGNMENT;
  }

  matches(call: Call): boolean {
    const { shape, external, dataLengths } = this;
    if (call.shape !== shape || (call.values[0] ?? 0) !== this.option) return false;
    if (external?.[constants.MAX_DATA] || getOutputLength(call) !== this.outputLength) return false;
    for (let i = shape.copyPolicies?.length ?? 0; i--;) {
      const data = getData(call, i);
      if (external?.[i] ? data !== external[i] : getDataLength(data) !== dataLengths[i])
        return false;
    }
    return true;
  }

  /** Returns the offset of record `index`, which is also the size of a call with that many. */
  getOffset(index: number): number {
    return constants.HEADER_BYTES + index * this.stride;
  }

  writeHeader(words: Uint32Array, count: number, backendIndex: number): void {
    words[constants.HEADER_OPERATION] = this.shape.id;
    words[constants.HEADER_COUNT] = count;
    words[constants.HEADER_OPTION] = this.option;
    words[constants.HEADER_OUTPUT] = this.outputLength;
    words[constants.HEADER_BACKEND] = backendIndex;
    words[constants.HEADER_DATA_LENGTHS] = this.dataLengths[0] as number;
    words[constants.HEADER_DATA_LENGTHS + 1] = this.dataLengths[1] as number;
  }

  /** The record must hold zeros, which pad a short input. */
  write(buffer: Uint8Array, index: number, call: Call): void {
    const { inputLengths, isPublic } = this.shape;
    let offset = this.getOffset(index);
    for (let i = 0; i < inputLengths.length; i++) {
      writeBounded(buffer, offset, inputLengths[i] as number, call.values[i + 1] as Uint8Array);
      offset += inputLengths[i] as number;
    }
    offset += this.outputLength + 1;
    for (let i = 0; i < constants.MAX_DATA; i++) {
      const length = this.dataLengths[i] as number;
      if (length) writeBounded(buffer, offset, length, getData(call, i) as Uint8Array);
      offset += length;
    }
    if (!isPublic) clearRegisters();
  }

  /**
   * Returns the output of record `index`, or null if the core found the record invalid. The caller
   * clears the registers next.
   */
  read(buffer: Uint8Array, index: number, call: Call): Bytes | null {
    const start = this.getOffset(index) + this.outputOffset;
    const end = start + this.outputLength;
    const externalOutput = this.external?.[constants.MAX_DATA] as Bytes | undefined;
    if (!buffer[end]) {
      externalOutput?.fill(0);
      return null;
    }
    if (this.shape.updatedLengths) this.#readUpdates(buffer, index, call);
    if (externalOutput) return externalOutput;
    if (!this.shape.outputLength) return EMPTY_BYTES as Bytes;
    const isCached = buffer === this.#callBuffer;
    const view = (isCached && this.#outputViews[index]) || buffer.subarray(start, end);
    if (isCached) this.#outputViews[index] = view;
    const output = typeof call.output === 'number' ? new Uint8Array(view) : call.output;
    if (output === call.output) setBytes(output, view);
    return output as Bytes;
  }

  #readUpdates(buffer: Uint8Array, index: number, { shape, values }: Call): void {
    for (let i = 0, offset = this.getOffset(index); i < shape.inputLengths.length; i++) {
      const input = values[i + 1] as Uint8Array;
      const length = shape.inputLengths[i] as number;
      for (let j = length - (shape.updatedLengths?.[i] ?? 0); j < length; j++) {
        input[j] = buffer[offset + j] as number;
      }
      offset += length;
    }
  }
}

/** For a synchronous call. A layout with external buffers is not cached, as it references them. */
export function getLayout(call: Call): Layout {
  const latest = call.shape.latestLayout as Layout | undefined;
  if (latest?.matches(call)) return latest;
  const layout = new Layout(call, false);
  if (!layout.external) call.shape.latestLayout = layout;
  return layout;
}
