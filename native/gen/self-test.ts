/** Writes a module's known answers as the C table of native/src/runtime/self_test.h. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { constants } from './layout.ts';
import { asValue, getInputs, type KnownAnswer, type Module } from './manifest.ts';

/** The lanes of the widest unit. */
const MAX_LANES = 16;

export const fromHex = (digits: string): Buffer => Buffer.from(digits, 'hex');

export const computeShake256 = (outputLength: number, input: string | Uint8Array): Buffer =>
  createHash('shake256', { outputLength }).update(input).digest();

/** Returns the contents of test/vectors/`name`.json, which other implementations computed. */
export const readVectors = <Vectors>(name: string): Vectors =>
  JSON.parse(readFileSync(new URL(`../../test/vectors/${name}.json`, import.meta.url), 'utf8'));

/** A C string literal, which is shorter than a list of numbers. */
function formatBytes(parts: readonly Uint8Array[]): string {
  const lines = Buffer.concat(parts)
    .toString('hex')
    .match(/.{1,64}/g) ?? [''];
  return `(const uint8_t *)${lines.map((line) => `\n    "${line.replaceAll(/../g, '\\x$&')}"`).join('')}`;
}

function formatAnswer(module: Module, { operation, option = 0, items }: KnownAnswer): string {
  const [op, [first]] = [module.operations[operation], items];
  if (!op || !first) throw new Error(`${module.name} has no operation or no item for ${operation}`);
  if (items.length > 1 && !op.lanes) {
    throw new Error(`${module.name} ${operation} has no lanes, and takes one item`);
  }
  const dataLengths = Array.from(
    { length: constants.MAX_DATA },
    (_, index) => first.data?.[index]?.length ?? 0,
  );
  const expectedLengths = [
    ...getInputs(op).map(({ bytes }) => bytes),
    ...(first.data ?? []).map(({ length }) => length),
    first.output.length,
  ].join();
  const records = items.map(({ inputs = [], data = [], output }) => {
    const lengths = [...inputs, ...data, output].map(({ length }) => length).join();
    if (lengths !== expectedLengths) {
      throw new Error(
        `${module.name} ${operation}: lengths ${lengths}, expected ${expectedLengths}`,
      );
    }
    return Buffer.concat([...inputs, ...data]);
  });
  const repeated = Array.from(
    { length: items.length > 1 ? MAX_LANES : 1 },
    (_, index) => records[index % records.length] as Buffer,
  );
  const { bytes } = asValue(op.output);
  const fields = [
    `"${module.name} ${operation} failed its self-test", OP_${operation}, ${option}`,
    formatBytes(repeated),
    `${items.length}, {${dataLengths.join(', ')}}, ${bytes < 0 ? first.output.length : bytes}`,
    formatBytes(items.map(({ output }) => output)),
    first.output.length,
  ];
  return `  {${fields.join(',\n   ')}},\n`;
}

export const formatKnownAnswers = (module: Module): string =>
  `static const known_answer KNOWN_ANSWERS[] = {
${module
  .getKnownAnswers()
  .map((answer) => formatAnswer(module, answer))
  .join('')}  {0}};
`;
