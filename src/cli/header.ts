/** A key as a C header. */
import { bytesToHex, type SecretKey } from 'curve9767';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { withScope } from '../secret/scope.ts';
import { Failure, quoteText } from './failure.ts';
import {
  type Content,
  createReject,
  formatPublicKey,
  importKeyLine,
  type Key,
  MAX_TEXT_BYTES,
  readKey,
  readLines,
} from './key-files.ts';
import { prepareForC, prepareHybridForC, TABLE_SIZES, type TableSize } from './prepared.ts';

const CURVE_KEY_BYTES = 32;

/** The kinds of keys that the C API has. */
type HeaderKey =
  | Key
  | { readonly purpose: 'hybrid'; readonly publicKey: Uint8Array; readonly secretKey?: SecretKey };

export function readHeaderKey(content: Content, name: string): HeaderKey {
  const [line, ...otherLines] = readLines(content, createReject(name), MAX_TEXT_BYTES);
  if (otherLines.length || !/^curve9767-mlkem768curve9767-/i.test(line))
    return readKey(content, name);
  return { purpose: 'hybrid', ...importKeyLine(mlkem768Curve9767, line, name) };
}

/** C23's keywords, except those that start with an underscore, and the names that the header uses. */
const RESERVED_NAMES =
  `alignas alignof asm auto bool break case char const constexpr continue default do double else
  enum extern false float for goto if inline int long main nullptr NULL offsetof register restrict return short signed
  size_t sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual union
  unsigned void volatile while`.split(/\s+/);

export function checkName(name: string): void {
  if (!/^[A-Za-z_]\w{0,62}$/.test(name)) {
    throw new Failure(
      `--name must be a C identifier of at most 63 characters, such as release_key, but is ${quoteText(name)}`,
    );
  }
  if (RESERVED_NAMES.includes(name) || /^(_[_A-Z]|curve9767_|CURVE9767_|u?int\w*_t$)/.test(name)) {
    throw new Failure(
      `--name must be an unused C identifier, but C or the library reserves ${name}`,
    );
  }
}

/** `bytes` may be secret, so this uses the constant-time `bytesToHex`. */
function formatInitializer(bytes: Uint8Array, indent = ''): string {
  const digits = bytesToHex(bytes);
  let text = '{';
  for (let i = 0; i < bytes.length; i++) {
    text += `${i % 16 ? ' ' : `\n${indent}    `}0x${digits.slice(2 * i, 2 * i + 2)},`;
  }
  return `${text}\n${indent}}`;
}

const formatWords = (words: readonly number[]): string =>
  words.map((word) => `0x${word.toString(16)}u`).join(', ');

/** The members that both prepared structs start with. */
const formatMembers = (
  { header, checksum, tables }: ReturnType<typeof prepareHybridForC>,
  publicKey: Uint8Array,
  indent: string,
): string =>
  [
    formatWords(header),
    `{${formatWords(checksum)}}`,
    formatInitializer(publicKey, indent),
    formatInitializer(tables, indent),
  ]
    .map((member) => `${indent}${member},\n`)
    .join('');

function formatPreparedKey({ purpose, publicKey }: HeaderKey, name: string, table: string): string {
  if (!Object.hasOwn(TABLE_SIZES, table)) {
    throw new Failure(`--prepared must be small, medium or large, but is ${quoteText(table)}`);
  }
  if (purpose === 'sign')
    throw new Failure('--prepared is for a key for encryption: C verifies with the raw key');
  const curveKey = publicKey.subarray(-CURVE_KEY_BYTES);
  const curve = prepareForC(curveKey, table as TableSize);
  const members =
    purpose === 'hybrid'
      ? `${formatMembers(prepareHybridForC(publicKey), publicKey, '    ')}    {\n${formatMembers(curve, curveKey, '        ')}    },\n`
      : formatMembers(curve, curveKey, '    ');
  return `
#include <curve9767.h>
#if CURVE9767_COMBS != ${curve.combCount}
#error "${name}_prepared is for the ${table} table, and the library has another: see CURVE9767_TABLE"
#endif

/* The same key with its tables, for the functions that end in _prepared. */
static const curve9767_${purpose === 'hybrid' ? 'hybrid_' : ''}prepared_key ${name}_prepared = {
${members}};
`;
}

function formatSeed({ purpose, secretKey }: HeaderKey, name: string): string {
  if (!secretKey)
    throw new Failure('--secret requires the file of a secret key, but this key is public');
  const keygen = `curve9767_${{ sign: 'signing', encrypt: 'ecdh', hybrid: 'hybrid' }[purpose]}_keygen`;
  return withScope((scope) => {
    const seed = scope.adopt(secretKey.toBytes());
    return `
/* SECRET: keep this file out of version control. ${keygen} takes it. */
static const uint8_t ${name}_seed[${seed.length}] = ${formatInitializer(seed)};
`;
  });
}

const PREAMBLE = `/* Written by \`curve9767 header\`. */
#pragma once
#include <stdint.h>
`;

export function formatKeyArray(publicKeys: readonly Uint8Array[], name: string): string {
  const rows = publicKeys.map(
    (publicKey) => `    /* ${formatPublicKey({ purpose: 'sign', publicKey })} */
    ${formatInitializer(publicKey, '    ')},
`,
  );
  return `${PREAMBLE}\nstatic const uint8_t ${name}[${rows.length}][32] = {\n${rows.join('')}};\n`;
}

export const formatHeader = (
  key: HeaderKey,
  name: string,
  table: string | undefined,
  includesSeed: boolean,
): string =>
  `${PREAMBLE}
/* ${key.purpose === 'hybrid' ? mlkem768Curve9767.exportPublicKey(key.publicKey) : formatPublicKey(key)} */
static const uint8_t ${name}[${key.publicKey.length}] = ${formatInitializer(key.publicKey)};
${table === undefined ? '' : formatPreparedKey(key, name, table)}${includesSeed ? formatSeed(key, name) : ''}`;
