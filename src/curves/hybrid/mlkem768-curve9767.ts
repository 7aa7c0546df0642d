import { ecdh } from '../curve9767/ecdh.ts';
import { createHybrid } from './hybrid.ts';
import type { HybridKem } from './types.ts';

/** ML-KEM-768 with Curve9767, which the C API and firmware have too. No other library reads it. */
export const mlkem768Curve9767: HybridKem<'mlkem768curve9767'> = /* @__PURE__ */ createHybrid(
  'mlkem768curve9767',
  ecdh,
  { kemId: 0x9768, label: 'MLKEM768-Curve9767' },
);
