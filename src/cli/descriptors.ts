/** File identity, and the file descriptors that the process inherited. */
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute } from 'node:path';
import { Failure } from './failure.ts';

/** Linux's limit on the symbolic links in one path. */
const MAX_LINK_COUNT = 40;
const DESCRIPTOR_DIRECTORY = /^\/(dev|proc\/(?<pid>\d+)(\/task\/\d+)?)\/fd$/;

/** Inode numbers can exceed 2^53, so all stats are bigints. */
export const getDescriptorStats = (descriptor: number): fs.BigIntStats =>
  fs.fstatSync(descriptor, { bigint: true });

/** Follows symbolic links. Returns undefined if `path` does not exist. */
export const getPathStats = (path: string): fs.BigIntStats | undefined =>
  fs.statSync(path, { bigint: true, throwIfNoEntry: false });

/** True for the files that have a position and can be synced. */
export const isStorage = (stats: fs.BigIntStats): boolean =>
  stats.isFile() || stats.isBlockDevice();

/** Compares devices by device number, as one can have several nodes, and other files by inode. */
export function isSameFile(a?: fs.BigIntStats, b?: fs.BigIntStats): boolean {
  if (!a || !b) return false;
  if (a.isBlockDevice() && b.isBlockDevice()) return a.rdev === b.rdev;
  if (a.isCharacterDevice() && b.isCharacterDevice()) return a.rdev === b.rdev;
  // Windows reports inode 0 for every pipe.
  return a.ino !== 0n && a.ino === b.ino && a.dev === b.dev;
}

/** The descriptors that were open at start-up. Undefined without Linux's /proc. */
const initialDescriptors = fs.existsSync('/proc/self/fd')
  ? fs.readdirSync('/proc/self/fd').filter((number) => fs.existsSync(`/proc/self/fd/${number}`))
  : undefined;

/**
 * Node opens its own descriptors from 3 upwards, so a number that the caller left closed may be
 * in use. Node's are anonymous inodes, and pipes of which this process holds both ends.
 */
function isInherited(descriptor: number): boolean {
  if (descriptor <= 2 || !initialDescriptors) return true;
  if (!initialDescriptors.includes(String(descriptor))) return false;
  const path = `/proc/self/fd/${descriptor}`;
  if (!fs.existsSync(path)) return false;
  const target = fs.readlinkSync(path);
  if (!target.startsWith('pipe:')) return !target.startsWith('anon_inode:');
  // The permission bits of these links are the descriptors' access modes.
  return !initialDescriptors.some((number) => {
    const otherPath = `/proc/self/fd/${number}`;
    return (
      isSameFile(getPathStats(otherPath), getPathStats(path)) &&
      fs.lstatSync(otherPath).mode !== fs.lstatSync(path).mode
    );
  });
}

/** Returns N if `path` resolves to /dev/fd/N, as /dev/stdout and /proc/self/fd/N do. */
function findDescriptor(path: string): number | undefined {
  if (process.platform === 'win32') return undefined;
  for (let linkCount = 0; linkCount < MAX_LINK_COUNT; linkCount++) {
    const directory = fs.realpathSync.native(dirname(path));
    const match = /^\d{1,9}$/.test(basename(path)) && DESCRIPTOR_DIRECTORY.exec(directory);
    if (match) {
      const pid = match.groups?.pid;
      return !pid || pid === fs.readlinkSync('/proc/self') ? Number(basename(path)) : undefined;
    }
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) break;
    const target = fs.readlinkSync(path);
    path = isAbsolute(target) ? target : `${directory}/${target}`;
  }
  return undefined;
}

/** Returns the inherited descriptor that `path` refers to, if any. `-` refers to `standard`. */
export function resolveDescriptor(path: string, standard: 0 | 1, name: string): number | undefined {
  const descriptor = path === '-' ? standard : findDescriptor(path);
  if (descriptor === undefined || isInherited(descriptor)) return descriptor;
  throw new Failure(
    `${name} refers to file descriptor ${descriptor}, which is closed or already in use`,
  );
}
