/** Builds the firmware library, and programs that use it, with arm-none-eabi-gcc. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../../scripts/programs.ts';
import type { Module } from '../gen/manifest.ts';
import { firmwareSources, library as libraryModules } from '../gen/modules.ts';

export const TABLES = ['small', 'medium', 'large'] as const;
export type Table = (typeof TABLES)[number];

export function tableNamed(name: string): Table {
  const table = TABLES.find((candidate) => candidate === name);
  if (!table) throw new Error(`The table must be one of ${TABLES.join(', ')}.`);
  return table;
}

export const compiler: string | undefined = findProgram('arm-none-eabi-gcc');
export const inRepository = (path: string): string =>
  fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** All that the library may take from outside. libgcc's shifts and bit counts see public values only. */
const IMPORTS =
  /^(memcpy|memset|__aeabi_mem(cpy|clr|move)[48]?|__clz[sd]i2|__ctzsi2|__aeabi_lls[lr]|__(ashl|lshr)di3)$/;
const WARNINGS = ['-Wall', '-Wextra', '-Werror'];

function tool(name: string, ...args: string[]): string {
  if (!compiler) {
    throw new Error(
      'arm-none-eabi-gcc is missing: install gcc-arm-none-eabi and libnewlib-arm-none-eabi.',
    );
  }
  return execFileSync(`arm-none-eabi-${name}`, args, { encoding: 'utf8' });
}

const target = (cpu: string): string[] => [
  `-mcpu=${cpu}`,
  '-mthumb',
  '-DC9767_OWN_FLAGS',
  `@${inRepository('native/firmware/flags.txt')}`,
  ...WARNINGS,
];

function symbolsOf(
  file: string,
  prefix = 'arm-none-eabi',
): { name: string; type: string; address: number }[] {
  const listing = execFileSync(`${prefix}-nm`, ['--portability', file], { encoding: 'utf8' });
  return [...listing.matchAll(/^(\S+) (\w) +(\w*)/gm)].map(
    ([, name = '', type = '', address = '']) => ({
      name,
      type,
      address: Number.parseInt(address, 16),
    }),
  );
}

/** Throws if an object or archive has a writable global, or calls something that it should not. */
export function checkLinkage(file: string, toolPrefix?: string): void {
  const symbols = symbolsOf(file, toolPrefix);
  const defined = new Set(symbols.filter((s) => s.type !== 'U').map((s) => s.name));
  const faults = symbols.flatMap(({ name, type }) => {
    // Position-independent code keeps constants that hold addresses there, under the compiler's names.
    if (name.startsWith('.L')) return [];
    if (/[bdc]/i.test(type)) return `has the writable global ${name}`;
    return defined.has(name) || IMPORTS.test(name) ? [] : `calls ${name}`;
  });
  if (faults.length) throw new Error(`${file} ${faults.join(', and ')}.`);
}

/** The macros that select each set of kernels. */
const KERNEL_FLAGS = {
  armv6m: [],
  compact: ['-DCURVE9767_COMPACT'],
  portable: ['-DCURVE9767_PORTABLE'],
} as const;
export type Kernels = keyof typeof KERNEL_FLAGS;

/** Builds and checks `directory`/libcurve9767.a. Returns its path. */
export function buildLibrary(
  directory: string,
  table: Table = 'medium',
  cpu = 'cortex-m0plus',
  kernels: Kernels = 'armv6m',
  set: readonly Module[] = libraryModules,
): string {
  const library = join(directory, 'libcurve9767.a');
  mkdirSync(directory, { recursive: true });
  rmSync(library, { force: true });
  for (const source of firmwareSources(set).map(inRepository)) {
    const object = join(directory, `${basename(dirname(source))}_${basename(source)}.o`);
    tool(
      'gcc',
      ...target(cpu),
      `-DCURVE9767_TABLE_${table.toUpperCase()}`,
      ...KERNEL_FLAGS[kernels],
      '-c',
      source,
      '-o',
      object,
    );
    tool('ar', 'rcsD', library, object);
  }
  checkLinkage(library);
  return library;
}

/** The names of the functions that curve9767.h declares. */
export function publicFunctions(): string[] {
  const header = readFileSync(inRepository('native/include/curve9767.h'), 'utf8');
  return [...new Set(header.match(/\bcurve9767_\w*[a-z\d](?=\()/g))];
}

export interface Image {
  elf: string;
  /** What goes into flash. */
  bytes: Uint8Array;
  symbols: Map<string, number>;
}

export interface ImageOptions {
  /** Sources, libraries and further options. */
  inputs: string[];
  /** Functions to keep though nothing calls them. An image that keeps none starts at `main`. */
  keep?: string[];
  cpu?: string;
  /** The RP2040's addresses, by default. */
  board?: { readonly flash: number; readonly ram: number };
}

export const RP2040_FLASH = 0x10000000;

/** Links a bare program for an emulator. */
export function linkImage(elf: string, options: ImageOptions): Image {
  const {
    inputs,
    keep,
    cpu = 'cortex-m0plus',
    board = { flash: RP2040_FLASH, ram: 0x20000000 },
  } = options;
  const start = keep?.map((name) => `-Wl,--require-defined=${name}`) ?? [
    inRepository('native/firmware/emulated/start.c'),
  ];
  mkdirSync(dirname(elf), { recursive: true });
  tool(
    'gcc',
    ...target(cpu),
    `-I${inRepository('native/include')}`,
    '-nostartfiles',
    `-Wl,--gc-sections,--defsym=FLASH_START=${board.flash},--defsym=RAM_START=${board.ram},--entry=${keep?.[0] ?? 'start'}`,
    `-T${inRepository('native/firmware/emulated/image.ld')}`,
    ...start,
    ...inputs,
    '-o',
    elf,
  );
  tool('objcopy', '-O', 'binary', elf, `${elf}.bin`);
  const symbols = new Map(symbolsOf(elf).map(({ name, address }) => [name, address]));
  return { elf, bytes: readFileSync(`${elf}.bin`), symbols };
}
