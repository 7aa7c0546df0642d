/** The error that HPKE, Noise and `aead` share. */
import { fail } from '../runtime/errors.ts';

export const rejectMessage = (
  reason = 'it was changed, cut or replayed, or the key or an option is not the right one',
): never => fail('ERR_DECRYPTION_FAILED', `the message cannot be decrypted: ${reason}`);
