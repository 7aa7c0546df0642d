/** Resolving an output's path to a file, checking that it may be written, and opening it. */
import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import {
  getDescriptorStats,
  getPathStats,
  isSameFile,
  isStorage,
  resolveDescriptor,
} from './descriptors.ts';
import { Failure, quoteText } from './failure.ts';
import { createExistsFailure, FileSink, type FileTarget, PRIVATE_MODE } from './file-sink.ts';
import { openInputs } from './input.ts';
import { createWriter } from './io.ts';
import type { Sink } from './sink.ts';
import { syncFile } from './sync.ts';
import { createTerminalFailure, createTerminalSink } from './terminal-sink.ts';

export interface Destination {
  /** `-` is standard output. */
  readonly path: string;
  readonly force?: boolean | undefined;
  /**
   * - `binary`: rejected on a terminal.
   * - `plaintext`: a named file gets mode 0600.
   * - `secret`: rejected on a terminal; a named or redirected file gets mode 0600.
   * - `secret-key`: a `secret` that must go to a regular file.
   */
  readonly content: 'text' | 'binary' | 'plaintext' | 'secret' | 'secret-key';
}

export interface Target extends Destination, FileTarget {
  /** Set if the output is written to an inherited descriptor, at its current offset. */
  readonly descriptor: number | undefined;
}

const isSecret = ({ content }: Destination): boolean =>
  content === 'secret' || content === 'secret-key';

export const formatOutputName = (path: string): string =>
  path === '-' ? 'standard output' : quoteText(path);

function checkNotInput({ name, stats, descriptor }: Target): void {
  // A terminal or a socket carries separate data in each direction.
  const isOneChannel = stats && (isStorage(stats) || stats.isFIFO());
  const input = openInputs.find(
    (input) =>
      (isOneChannel && isSameFile(input.stats, stats)) ||
      (descriptor !== undefined && descriptor === input.inheritedDescriptor),
  );
  if (input) throw new Failure(`the output, ${name}, is the same file as the input ${input.name}`);
}

function checkWritable(target: Target): void {
  const { path, name, stats, descriptor, force, content } = target;
  if (stats?.isDirectory()) throw new Failure(`cannot write ${name}: it is a directory`);
  if (content === 'secret-key' && stats && !stats.isFile())
    throw new Failure(`${name} is not a regular file, which a secret key requires`);
  if (content === 'secret-key' && descriptor !== undefined && stats?.size)
    throw new Failure(`${name} is redirected to a file that is not empty`);
  if (force || descriptor !== undefined) return;
  if (stats?.isBlockDevice())
    throw new Failure(`${name} is a block device: give --force to overwrite it`);
  // Without `stats`, the path may still be a dangling symbolic link.
  if (stats ? stats.isFile() : fs.lstatSync(path, { throwIfNoEntry: false }))
    throw createExistsFailure(name);
}

/** Checks `destination` against the open inputs and `--force`, and changes no file. */
export function resolveTarget(destination: Destination): Target {
  const { path, force, content } = destination;
  const name = formatOutputName(path);
  let descriptor = resolveDescriptor(path, 1, name);
  const stats = descriptor === undefined ? getPathStats(path) : getDescriptorStats(descriptor);
  const isPrivate = isSecret(destination) || (content === 'plaintext' && descriptor === undefined);
  // Replacing the file behind standard output or error would lose what else is written there.
  if (force && stats?.isFile())
    descriptor ??= [1, 2].find((standard) => isSameFile(getDescriptorStats(standard), stats));
  const target = { ...destination, name, stats, descriptor, isPrivate };
  checkNotInput(target);
  checkWritable(target);
  return target;
}

/** Compares by inode, or by directory and base name if neither file exists. */
export const isSameTarget = (a: Target, b: Target): boolean =>
  a.stats || b.stats
    ? isSameFile(a.stats, b.stats)
    : basename(a.path) === basename(b.path) &&
      isSameFile(getPathStats(dirname(a.path)), getPathStats(dirname(b.path)));

/** Returns the directory of the file that `descriptor` was redirected to, if /proc has it. */
function findDirectory(descriptor: number): string | undefined {
  const link = `/proc/self/fd/${descriptor}`;
  return fs.existsSync(link) ? dirname(fs.readlinkSync(link)) : undefined;
}

export async function openSink(target: Target): Promise<Sink> {
  const { path, name, stats, content } = target;
  if (!stats || (stats.isFile() && target.descriptor === undefined)) return new FileSink(target);
  // Asynchronous, so that signal listeners run while a FIFO waits for its reader.
  const descriptor =
    target.descriptor ??
    (await promisify(fs.open)(path, fs.constants.O_WRONLY | fs.constants.O_NOCTTY));
  if (isatty(descriptor)) {
    if (content === 'binary') throw createTerminalFailure(name, 'is binary');
    if (isSecret(target)) throw createTerminalFailure(name, 'is secret');
    return createTerminalSink(descriptor, name);
  }
  // Windows has no mode bits, and its redirections lack the access right that fchmod requires.
  if (stats.isFile() && target.isPrivate && process.platform !== 'win32')
    fs.fchmodSync(descriptor, PRIVATE_MODE);
  return {
    write: createWriter(descriptor),
    finish: async () => (isStorage(stats) ? syncFile(descriptor) : undefined),
    directory: stats.isFile() ? findDirectory(descriptor) : undefined,
  };
}
