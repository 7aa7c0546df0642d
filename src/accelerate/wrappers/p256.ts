import native from '../../generated/p256.ts';
import { createNistWrapper } from '../nist.ts';

export const wrapP256 = /* @__PURE__ */ createNistWrapper(native);
