import native from '../../generated/p521.ts';
import { createNistWrapper } from '../nist.ts';

export const wrapP521 = /* @__PURE__ */ createNistWrapper(native);
