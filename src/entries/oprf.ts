/** `curve9767/oprf`: oblivious pseudorandom functions (RFC 9497). */
import { group } from '../curves/curve9767/group.ts';
import { createScalarKeyScheme } from '../curves/curve9767/keys.ts';
import { createOprf } from '../protocols/oprf/oprf.ts';
import type { Mode } from '../protocols/oprf/suite.ts';
import type { Oprf } from '../protocols/oprf/types.ts';

export * from '../curves/common.ts';
export type {
  InfoOptions,
  Oprf,
  OprfRequest,
  OprfResponse,
  ProofOptions,
} from '../protocols/oprf/types.ts';

const createMode = <M extends Mode>(mode: M): Oprf<M> =>
  createOprf(group, 'curve9767-SHAKE256', createScalarKeyScheme(mode));

/** The client learns a function of its input under the server's key, and the server learns nothing. */
export const oprf: Oprf<'oprf'> = /* @__PURE__ */ createMode('oprf');
/** `oprf`, with a proof that the server used its published key. */
export const voprf: Oprf<'voprf'> = /* @__PURE__ */ createMode('voprf');
/** `voprf`, whose output also depends on a public `info`, such as a date. */
export const poprf: Oprf<'poprf'> = /* @__PURE__ */ createMode('poprf');
