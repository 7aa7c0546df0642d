/** `curve9767/hpke`. It holds no curve: pass it `ecdh`, `x25519` or a hybrid. */
export * from '../curves/common.ts';
export type { PreparedKey } from '../keys/prepared-key.ts';
export type { PeerKey } from '../keys/public-key-types.ts';
export type { MessageOptions, Recipient, Sender } from '../protocols/hpke/contexts.ts';
export { type Hpke, hpke } from '../protocols/hpke/hpke.ts';
export type { ContextOptions, SealOptions } from '../protocols/hpke/settings.ts';
export type { OutputOptions } from '../protocols/output-options.ts';
