import native from '../../generated/p384.ts';
import { createNistWrapper } from '../nist.ts';

export const wrapP384 = /* @__PURE__ */ createNistWrapper(native);
