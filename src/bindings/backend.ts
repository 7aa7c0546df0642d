/** The back ends, fastest first. */

export const BACKEND_NAMES = [
  'avx512',
  'avx2',
  'neon',
  'wasm-simd',
  'portable',
  'wasm-scalar',
] as const;

export type BackendName = (typeof BACKEND_NAMES)[number];

/** The data and the output that are too long for a record: see native/gen/layout.ts. */
export type ExternalBuffers = [
  firstData: Uint8Array | undefined,
  secondData: Uint8Array | undefined,
  output: Uint8Array | undefined,
];

/** A compiled module, behind the addon or WebAssembly. */
export interface Backend {
  /** Its number in a call's header. */
  readonly index: number;
  /** The call buffer, as bytes and as words. */
  readonly buffer: Uint8Array;
  readonly words: Uint32Array;
  /** The size of the pool that `runAsync` uses, or 0 if it uses the calling thread. */
  readonly threadCount: number;
  /** Runs the call in the back end's own buffer. */
  run(external: ExternalBuffers | undefined): void;
  runBuffer(buffer: Uint8Array, external: ExternalBuffers | undefined): void;
  /** `runBuffer`, without blocking the event loop. `external` holds only the library's own arrays. */
  runAsync(buffer: Uint8Array, external: ExternalBuffers | undefined): Promise<void>;
  /** Returns a back end for one long call, with a call buffer of at least `size` bytes. */
  createLarger(size: number): Backend;
}

export const getWords = (buffer: Uint8Array): Uint32Array =>
  new Uint32Array(buffer.buffer, buffer.byteOffset, buffer.length / 4);

/** A file is embedded as text. The builds for Node and workerd replace it with a loader. */
export type WasmFile = string | (() => WebAssembly.Module);

/** The compiled forms of one manifest. */
export interface ModuleFiles {
  readonly name: string;
  /** The addon's file name, without `.node`. */
  readonly addon: string;
  readonly fingerprint: number;
  /** Without it, `plain` serves both WebAssembly back ends. */
  readonly simd?: WasmFile;
  readonly plain: WasmFile;
}
