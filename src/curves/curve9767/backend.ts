import type { BackendChoice } from '../../bindings/select.ts';
import { nativeModule } from '../../generated/curve9767.ts';
import { withArityCheck } from '../../runtime/api.ts';

/**
 * The back end in use, and why no faster one is. Loads it, if nothing has yet.
 *
 * @returns The back end's name, and the reason.
 * @throws `ERR_BACKEND` if no back end can run.
 * @example
 * ```ts
 * import { backend } from 'curve9767';
 * console.log(backend().name, backend().reason);
 * ```
 */
export const backend = /* @__PURE__ */ withArityCheck(
  'backend',
  (): BackendChoice => nativeModule.getChoice(),
);
