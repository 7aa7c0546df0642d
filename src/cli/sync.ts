/** Flushing an output to storage before the command reports success. */
import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { ignoreCodes } from './io.ts';

/** Does nothing on a file system that does not implement fsync for this file or directory. */
export const syncFile = (descriptor: number): Promise<void> =>
  promisify(fs.fsync)(descriptor).catch(ignoreCodes('EINVAL', 'ENOTSUP', 'ENOSYS'));

/** Does nothing on Windows, or for a directory that the user cannot open for reading. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const ignoreUnreadable = ignoreCodes('EACCES', 'EPERM', 'ENOENT');
  const descriptor = await promisify(fs.open)(path, 'r').catch(ignoreUnreadable);
  if (descriptor === undefined) return;
  await syncFile(descriptor).finally(() => fs.closeSync(descriptor));
}
