import { fail } from '../../runtime/errors.ts';

export const rejectState = (reason: string): never => fail('ERR_INVALID_STATE', reason);

export const rejectMessage = (
  reason = 'it was modified, truncated or replayed, or a key or an option differs from the peer',
): never => fail('ERR_DECRYPTION_FAILED', `message cannot be decrypted: ${reason}`);
