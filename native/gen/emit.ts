/** Writes a module out for C: its header, and its table of operations and back ends. */
import { createHash } from 'node:crypto';
import { relative } from 'node:path/posix';
import { constants } from './layout.ts';
import {
  asValue,
  type Backend,
  getData,
  getFields,
  getInputs,
  isSecret,
  type Module,
  type Operation,
} from './manifest.ts';
import { formatKnownAnswers } from './self-test.ts';

type Numbers = Readonly<Record<string, number | string>>;

export const getInputLengths = (op: Operation): number[] => getInputs(op).map(({ bytes }) => bytes);
export const getOutputLength = (op: Operation): number => asValue(op.output).bytes;

const toUpperSnakeCase = (name: string): string => name.replaceAll(/[A-Z]/g, '_$&').toUpperCase();

/** Identifies the manifest, so that the loader rejects an addon built from another. */
export function fingerprintOf(module: Module): number {
  const shapes = Object.entries(module.operations).map(([name, op]) => [
    name,
    getInputLengths(op),
    getOutputLength(op),
  ]);
  const text = JSON.stringify([constants, module.constants, shapes]);
  return createHash('sha256').update(text).digest().readUIntLE(0, 3);
}

export const enumOf = (numbers: Numbers): string =>
  `enum {\n${Object.entries(numbers)
    .map(([name, value]) => `  ${name} = ${value},\n`)
    .join('')}};\n`;

export const exportsOf = (numbers: Numbers): string =>
  Object.entries(numbers)
    .map(
      ([name, value]) => `export const ${name} = ${JSON.stringify(value).replaceAll('"', "'")};\n`,
    )
    .join('');

/** An #include, in a file of `directory`, of a path from the root. */
export const include = (directory: string, path: string): string =>
  `#include "${relative(directory, path)}"\n`;

/** Each macro names a member of `call`, for ARG in runtime/call.h. */
function formatAccessors([name, op]: [string, Operation]): string {
  if (getInputs(op).length > constants.MAX_INPUTS || getData(op).length > constants.MAX_DATA) {
    throw new Error(`${name} has more parameters than a call holds`);
  }
  const members = [
    ...Object.keys(op.inputs ?? {}).map((parameter, index) => [parameter, `inputs[${index}]`]),
    ...Object.keys(op.data ?? {}).map((parameter, index) => [parameter, `data[${index}]`]),
    ...Object.keys(op.option ?? {}).map((parameter) => [parameter, 'option']),
  ];
  return members
    .map(([parameter, member]) => `#define ARG_${name}_${parameter} ${member}\n`)
    .join('');
}

/** What native/firmware/run.h requires of each operation that firmware has. */
function getFirmwareConstants([name, op]: [string, Operation]): [string, number][] {
  if (op.firmwareStack === undefined) return [];
  if (isSecret(op) && !op.firmwareStack) throw new Error(`${name} is secret, but wipes no stack`);
  return [
    [`STACK_${name}`, op.firmwareStack],
    [`IS_LONG_${name}`, +(getOutputLength(op) === constants.LONG_OUTPUT)],
  ];
}

export function moduleHeader(module: Module): string {
  const operations = Object.entries(module.operations);
  // A stack of 0 marks a public operation.
  const formatRow = (name: string, op: Operation, minItems: number | string): string =>
    ` \\\n  X(${name}, ${minItems}, ${isSecret(op) ? op.stack || module.stack : 0})`;
  const ids = Object.fromEntries(operations.map(([name], id) => [`OP_${name}`, id]));
  const offsets = getFields(module).map(([kind, name, offset]) => [
    toUpperSnakeCase(`${kind}_${name}_offset`),
    offset,
  ]);
  const firmware = operations.flatMap(getFirmwareConstants);
  return `#pragma once
${include(`${module.directory}/generated`, 'native/src/runtime/module.h')}
extern const module_entry c9767_${module.name};
#define MODULE c9767_${module.name}
#define IN_MODULE(name) IN_THIS_MODULE(name)
#define IN_THIS_MODULE(name) c9767_${module.name}_##name

${enumOf({ ...ids, OPERATION_COUNT: operations.length, ...module.constants, ...Object.fromEntries(offsets) })}
${operations.map(formatAccessors).join('')}
${firmware.length ? `/* The operations of the firmware. */\n${enumOf(Object.fromEntries(firmware))}` : ''}
/* name, the smallest item count that the unit is used for, bytes of stack to wipe */
#define OPERATIONS(X)${operations.map(([name, op]) => formatRow(name, op, 1)).join('')}
#define LANE_OPERATIONS(X)${operations.map(([name, op]) => (op.lanes ? formatRow(name, op, op.lanes) : '')).join('')}
`;
}

const CONDITIONS: Record<NonNullable<Backend['architecture']>, string> = {
  'x86-64': 'defined(__x86_64__)',
  arm64: 'defined(__aarch64__)',
  'wasm-simd': 'defined(__wasm_simd128__)',
};

export function moduleTable(module: Module): string {
  const backends = Object.entries(module.backends);
  const unit = (name?: string): string => (name ? `&IN_MODULE(${name})` : 'NULL');
  const units = new Set(backends.flatMap(([, { single, lanes }]) => [single, lanes ?? single]));
  // A WebAssembly file has one back end.
  const elsewhere = module.backends['wasm-simd'] ? `!${CONDITIONS['wasm-simd']}` : '1';
  const rows = backends.map(
    ([
      name,
      { architecture, requiredFeatures = 0, optionalFeatures = 0, single, lanes },
    ]) => `#if ${architecture ? CONDITIONS[architecture] : elsewhere}
  {&MODULE, ${requiredFeatures}, ${optionalFeatures}, ${unit(single)}, ${unit(lanes)}, "${name}"},
#endif
`,
  );
  const shapes = Object.values(module.operations).map(
    (op) =>
      `  {${getOutputLength(op)}, {${getInputLengths(op).join(', ') || 0}}, ${op.isSum ?? op.takesAllItems ?? false}},\n`,
  );
  return `#include "${module.name}.h"
${include(`${module.directory}/generated`, 'native/src/runtime/cpu.h')}${include(`${module.directory}/generated`, 'native/src/runtime/self_test.h')}
extern const unit ${[...units].map((name) => `IN_MODULE(${name})`).join(', ')};

static const shape SHAPES[] = {
${shapes.join('')}};

static const backend BACKENDS[] = {
${rows.join('')}};

#ifndef __wasm__
${formatKnownAnswers(module)}#endif

const module_entry MODULE = {
  SHAPES, OPERATION_COUNT, BACKENDS, sizeof BACKENDS / sizeof *BACKENDS, "${module.name}", ${fingerprintOf(module)},
#ifndef __wasm__
  KNOWN_ANSWERS
#endif
};
`;
}

/** The file, in `directory`, that makes one program of a set of modules. */
export function linkedList(directory: string, set: readonly Module[]): string {
  const names = set.map(({ name }) => `c9767_${name}`);
  return `${include(directory, 'native/src/runtime/module.h')}
extern const module_entry ${names.join(', ')};
const module_entry *const c9767_modules[] = {${names.map((name) => `&${name}, `).join('')}NULL};
`;
}
