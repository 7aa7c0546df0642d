/** An error that ends a command, and its exit status. */
export class Failure extends Error {
  /** 1 for a bad signature or ciphertext, and 2 for anything else. */
  readonly status: 1 | 2;

  constructor(message: string, status: 1 | 2 = 2) {
    super(message);
    this.status = status;
  }
}

/** Quotes user input for a message, escaping line breaks and terminal control sequences. */
export const quoteText = (text: string): string =>
  JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}]/gu,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );

const DESCRIPTIONS: Readonly<Record<string, string>> = {
  EACCES: 'permission denied',
  EBADF: 'the file descriptor is not open in that direction',
  EDQUOT: 'disk quota exceeded',
  EFBIG: 'file size limit exceeded',
  EISDIR: 'it is a directory',
  ELOOP: 'too many levels of symbolic links',
  ENOENT: 'no such file or directory',
  ENOSPC: 'no space left on device',
  ENOTDIR: 'a component of the path is not a directory',
  ENXIO: 'it is a socket, or a device that is not present',
  EPERM: 'operation not permitted',
  EROFS: 'read-only file system',
  EPIPE: 'the reader closed the pipe',
};

/** Converts a failed system call on the file `name` to a `Failure`. Returns other errors as is. */
export function convertSystemError(error: unknown, verb: 'read' | 'write', name: string): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === 'ERR_INVALID_FD_TYPE')
    return new Failure(`cannot ${verb} ${name}: it is a socket, but not of type SOCK_STREAM`);
  if (!code || !syscall) return error;
  return new Failure(
    `cannot ${verb} ${name}: ${DESCRIPTIONS[code] ?? `${syscall} failed`} (${code})`,
  );
}
