import { createAgeKeyFormat } from '../../encoding/age-keys.ts';
import { x25519 } from '../x25519.ts';
import { createHybrid } from './hybrid.ts';
import type { HybridKem } from './types.ts';

/** MLKEM768-X25519, also called X-Wing, which libsodium, noble and age implement too. */
export const mlkem768X25519: HybridKem<'mlkem768x25519'> = /* @__PURE__ */ createHybrid(
  'mlkem768x25519',
  x25519,
  { kemId: 0x647a, label: '\\.//^\\' },
  /* @__PURE__ */ createAgeKeyFormat('pq', 1216),
);
