/** What the manifests say, as the header that the checks and benchmarks in C include. */
import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { include } from './emit.ts';
import {
  asValue,
  getData,
  getInputs,
  getOptionValues,
  isSecret,
  type Module,
  type Operation,
  type Value,
} from './manifest.ts';

const DIRECTORY = '.cache/native';

const valueRow = ({ kind = '', bytes, public: publicBytes = 0 }: Value): string =>
  `{"${kind}", ${bytes}, ${publicBytes === true ? 'SIZE_MAX' : publicBytes}}`;
const valueRows = (values: Value[]): string =>
  `{${values.map(valueRow).join(', ') || valueRow({ bytes: 0 })}}`;

/** The structures are those of test/support/native/calls.h. */
function operationRow([name, op]: [string, Operation]): string {
  const [inputs, data, options] = [getInputs(op), getData(op), getOptionValues(op)];
  const fields = [
    ...[`"${name}"`, inputs.length, data.length, valueRows(inputs), valueRows(data)],
    ...[asValue(op.output).bytes, isSecret(op), Boolean(op.lanes), Boolean(op.isSum)],
    Boolean(op.takesAllItems),
    ...[options.length, `{${options.join(', ')}}`],
  ];
  return `  {${fields.join(', ')}},\n`;
}

const table = ({ name, operations }: Module): string => `extern const module_entry c9767_${name};
static const details DETAILS_OF_${name}[] = {
${Object.entries(operations).map(operationRow).join('')}};
`;

/** A header of samples defines the sampler of its own name. */
const samplerOf = ({ samples }: Module): string =>
  samples ? `&${basename(samples, '.h')}_samples` : '&(const sampler){0}';

/** Writes the header, and gives the compiler's option that names it as MANIFESTS. */
export function manifestsFlag(set: readonly Module[]): string {
  const headers = new Set(['test/support/native/calls.h', ...set.flatMap((m) => m.samples ?? [])]);
  const rows = set.map((m) => `  {&c9767_${m.name}, DETAILS_OF_${m.name}, ${samplerOf(m)}},\n`);
  const text = `#pragma once
${[...headers].map((path) => include(DIRECTORY, path)).join('')}
${set.map(table).join('\n')}
enum { TESTED_COUNT = ${set.length} };
__attribute__((unused)) static const tested_module TESTED[] = {
${rows.join('')}};
`;
  const path = resolve(
    DIRECTORY,
    `${createHash('sha256').update(text).digest('hex').slice(0, 20)}.h`,
  );
  mkdirSync(DIRECTORY, { recursive: true });
  // Another process may be reading the same file.
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
  return `-DMANIFESTS="${path}"`;
}
