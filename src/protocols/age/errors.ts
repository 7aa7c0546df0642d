import { fail } from '../../runtime/errors.ts';

export const rejectFile = (reason: string): never =>
  fail('ERR_DECRYPTION_FAILED', `the file cannot be decrypted: ${reason}`);

export const rejectHeader = (reason: string): never =>
  rejectFile(`its header is malformed: ${reason}`);

export const rejectFormat = (): never =>
  rejectFile('it is not an age file, which begins with age-encryption.org/ or with its armor');
