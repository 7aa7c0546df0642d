/**
 * The schema of a manifest. A module is a directory of native/src/modules whose manifest.ts exports
 * it, or exports one for each curve of a family. Dispatch, the TypeScript wrappers, the C accessors,
 * the builds, wiping, and the calls that the leak checks and the fuzzer make are all generated from it.
 *
 * Everything is secret unless it is marked `public`. An operation skips wiping and the leak checks,
 * and may take variable time, only if all its parameters and its output are public.
 */

/** A parameter or an output. A plain number is that many secret bytes. */
export interface Value {
  readonly bytes: number;
  /** The type of its content, from which the tests generate a valid value. Any bytes do without it. */
  readonly kind?: string;
  /** The number of trailing bytes that are public, or true for all. */
  readonly public?: number | true;
  /** Named ranges of a value that has a `kind`, as [offset, length]. Each gets generated accessors. */
  readonly fields?: Readonly<Record<string, readonly [offset: number, length: number]>>;
  /** An input whose public bytes the handler updates. The binding copies them back to the caller. */
  readonly isUpdated?: true;
  /** Data that the handler reads twice. The binding passes a copy that no other thread can change. */
  readonly isReadTwice?: true;
}

export type Parameters = Readonly<Record<string, Value | number>>;

export const asValue = (value: Value | number): Value =>
  typeof value === 'number' ? { bytes: value } : value;

export const asPublic = (value: Value | number): Value => ({ ...asValue(value), public: true });

/** A length that the caller chooses. An output of this length must fit the call buffer. */
export const ANY_LENGTH = -1;
/**
 * An output length without that limit. The handler writes it through `get_output_chunk`, and clears
 * what it wrote for an invalid item, except in WebAssembly's window.
 */
export const LONG_OUTPUT = -2;

export interface Operation {
  /** Parameters of a fixed length. A shorter argument is padded with zeros. */
  readonly inputs?: Parameters;
  /**
   * Parameters of any length. One that states a length is a table that never changes, so async calls
   * do not copy it.
   */
  readonly data?: Parameters;
  /** At most one 32-bit parameter, with the values that the tests pass. */
  readonly option?: Readonly<Record<string, readonly number[]>>;
  readonly output: Value | number;
  /** TypeScript passes all the inputs as one array of this name, which another operation returns. */
  readonly packedInputs?: string;
  /** The bytes of stack to wipe after it, as a C expression, if fewer than its module's. */
  readonly stack?: number | string;
  /** If firmware has it, the bytes of stack that it uses on ARMv6-M: see native/firmware/run.h. */
  readonly firmwareStack?: number;
  /** If it runs in lanes, the smallest item count for which they are faster, as a C expression. */
  readonly lanes?: string;
  /** Its handler takes all the items, and writes their sum to the first item's output. */
  readonly isSum?: true;
  /** Its handler takes all the items, and sets each one's output and validity. */
  readonly takesAllItems?: true;
}

/** The arguments of one item, and its output or the first bytes of it. */
export interface KnownItem {
  readonly inputs?: readonly Uint8Array[];
  readonly data?: readonly Uint8Array[];
  readonly output: Uint8Array;
}

/** One test of the self-test that a native back end passes before its first use. */
export interface KnownAnswer {
  readonly operation: string;
  readonly option?: number;
  /** Valid items with the same lengths. A single call takes the first. Several also run in lanes. */
  readonly items: readonly KnownItem[];
}

export interface Backend {
  /** The architecture that has it, if not all do. */
  readonly architecture?: 'x86-64' | 'arm64' | 'wasm-simd';
  /** CPU features, as C expressions over runtime/cpu.h. */
  readonly requiredFeatures?: string;
  readonly optionalFeatures?: string;
  /** Names of units. */
  readonly single: string;
  readonly lanes?: string;
}

/** A WebAssembly file that holds the module. */
export interface WasmBuild {
  /** Its name in src/generated. */
  readonly name: string;
  readonly flags: readonly string[];
  /** The sources that hold its kernels. Each must pass the self-test. */
  readonly testedUnits: readonly string[];
}

/** Paths are relative to the root of the repository. */
export interface Module {
  readonly name: string;
  /** Its header and its table are written to generated/ in this directory. */
  readonly directory: string;
  /** The addon that ships it. */
  readonly addon: 'curve9767' | 'curves';
  /** Numbers that its C and its TypeScript share. */
  readonly constants?: Readonly<Record<string, number>>;
  /** Further values, for its TypeScript alone. */
  readonly metadata?: Readonly<Record<string, number | string>>;
  readonly operations: Readonly<Record<string, Operation>>;
  /** Its wrappers have no batch or async form, which keeps that code out of a bundle. */
  readonly isSingleOnly?: true;
  /** The bytes of stack that its deepest operation takes, as a C expression. */
  readonly stack: number | string;
  /** Outputs from an independent implementation, which together run each kernel of a back end. */
  readonly getKnownAnswers: () => readonly KnownAnswer[];
  /** Fastest first. */
  readonly backends: Readonly<Record<string, Backend>>;
  /** Its units, tables and assembly. Each compiles to nothing on a target that it is not for. */
  readonly sources: readonly string[];
  /** Its generated files by path, beyond the header and the table. */
  readonly generated?: Readonly<Record<string, () => string>>;
  readonly wasm: {
    /** The header that defines its self-test, and the plain C unit that computes the answer. */
    readonly selfTest: string;
    readonly reference: string;
    readonly simd?: WasmBuild;
    readonly plain: WasmBuild;
  };
  /** Its part of curve9767.h, if it has one: more sources for hosts, and all those for firmware. */
  readonly library?: { readonly host: readonly string[]; readonly firmware: readonly string[] };
  /** The header with which the tests generate its valid inputs, if random bytes are not valid. */
  readonly samples?: string;
}

export const getInputs = (op: Operation): Value[] => Object.values(op.inputs ?? {}).map(asValue);
export const getData = (op: Operation): Value[] => Object.values(op.data ?? {}).map(asValue);
export const getOptionValues = (op: Operation): readonly number[] =>
  Object.values(op.option ?? {})[0] ?? [0];

const getValues = (op: Operation): Value[] => [
  ...getInputs(op),
  ...getData(op),
  asValue(op.output),
];

export const isSecret = (op: Operation): boolean => getValues(op).some((v) => v.public !== true);

export type Field = readonly [kind: string, name: string, offset: number, length: number];

/** Returns each field of the module's values once. */
export function getFields({ operations }: Module): Field[] {
  const values = Object.values(operations).flatMap(getValues);
  const byKind = new Map(
    values.flatMap(({ kind = '', fields }) => (fields ? [[kind, fields]] : [])),
  );
  return [...byKind].flatMap(([kind, fields]) =>
    Object.entries(fields).map(([name, range]): Field => [kind, name, ...range]),
  );
}
