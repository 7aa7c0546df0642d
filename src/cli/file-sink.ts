/** An output to a regular file, which is written to a temporary file and renamed when complete. */
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { getDescriptorStats } from './descriptors.ts';
import { Failure } from './failure.ts';
import { createWriter, type WriteChunks } from './io.ts';
import type { Sink } from './sink.ts';
import { syncFile } from './sync.ts';
import { createTemporaryPath, removeTemporaryPath } from './temporary-path.ts';

export const PRIVATE_MODE = 0o600;

export interface FileTarget {
  readonly path: string;
  readonly name: string;
  /** The stats of the file to replace, if there is one. */
  readonly stats: fs.BigIntStats | undefined;
  readonly force?: boolean | undefined;
  readonly isPrivate: boolean;
}

export const createExistsFailure = (name: string): Failure =>
  new Failure(`${name} exists: give --force to replace it`);

/** Throws EEXIST if another process has created `to`, which a rename would replace. */
function moveExclusively(from: string, to: string): void {
  try {
    fs.linkSync(from, to);
  } catch {
    // FAT has no hard links.
    fs.closeSync(fs.openSync(to, 'wx', PRIVATE_MODE));
    fs.renameSync(from, to);
  }
}

export class FileSink implements Sink {
  readonly write: WriteChunks;
  readonly directory: string;
  readonly #target: FileTarget;
  readonly #path: string;
  readonly #temporaryPath: string;
  #descriptor: number | undefined;
  #backupPath: string | undefined;

  constructor(target: FileTarget) {
    const { path, stats, isPrivate } = target;
    this.#target = target;
    const isLink = stats && fs.lstatSync(path).isSymbolicLink();
    this.#path = isLink ? fs.realpathSync.native(path) : path;
    this.directory = dirname(this.#path);
    this.#temporaryPath = createTemporaryPath(this.#path);
    try {
      const mode = isPrivate || stats ? PRIVATE_MODE : 0o666;
      this.#descriptor = fs.openSync(this.#temporaryPath, 'wx', mode);
      if (stats) this.#copyOwner(this.#descriptor, stats);
      this.write = createWriter(this.#descriptor);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #copyOwner(descriptor: number, { uid, gid }: fs.BigIntStats): void {
    const current = getDescriptorStats(descriptor);
    if (current.uid === uid && current.gid === gid) return;
    try {
      fs.fchownSync(descriptor, Number(uid), Number(gid));
    } catch (error) {
      throw new Failure(
        `cannot keep owner ${uid} and group ${gid} of ${this.#target.name} (${(error as NodeJS.ErrnoException).code}): remove the file first`,
      );
    }
  }

  async finish(): Promise<void> {
    const descriptor = this.#descriptor as number;
    const { stats, isPrivate } = this.#target;
    // After the writes, which would clear a set-user-ID bit.
    if (stats && !isPrivate && getDescriptorStats(descriptor).mode !== stats.mode)
      fs.fchmodSync(descriptor, Number(stats.mode) & 0o7777);
    await syncFile(descriptor);
    this.#closeDescriptor();
  }

  commit(isReversible: boolean): void {
    const { stats, force, name } = this.#target;
    if (isReversible && stats) {
      const backupPath = createTemporaryPath(this.#path);
      this.#backupPath = backupPath;
      fs.renameSync(this.#path, backupPath);
    }
    try {
      (force ? fs.renameSync : moveExclusively)(this.#temporaryPath, this.#path);
    } catch (error) {
      if (this.#backupPath) this.rollBack();
      throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? createExistsFailure(name) : error;
    }
  }

  rollBack(): void {
    if (this.#backupPath) fs.renameSync(this.#backupPath, this.#path);
    else fs.rmSync(this.#path);
  }

  #closeDescriptor(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }

  close(): void {
    try {
      this.#closeDescriptor();
    } finally {
      removeTemporaryPath(this.#temporaryPath);
      if (this.#backupPath) removeTemporaryPath(this.#backupPath);
    }
  }
}
