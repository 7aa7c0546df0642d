/** Choosing a back end. */

import { fail } from '../runtime/errors.ts';
import { createAddonBackend } from './addon.ts';
import { BACKEND_NAMES, type Backend, type BackendName, type ModuleFiles } from './backend.ts';
import { getEnvironmentVariable } from './environment.ts';
import { createWasmBackend } from './wasm.ts';

export interface BackendChoice {
  readonly name: BackendName;
  /** Why a faster back end was rejected, or that none was. */
  readonly reason: string;
}

/** Engines' messages for a policy violation and for a stack overflow. */
const POLICY = /CSP|Content.Security|disallowed by embedder/i;
const OVERFLOW = /call stack|too much recursion/i;

const POLICY_ADVICE =
  " If a Content-Security-Policy forbids WebAssembly, add 'wasm-unsafe-eval' to its script-src.";

export function selectBackend(files: ModuleFiles): BackendChoice & { readonly backend: Backend } {
  const forced = getEnvironmentVariable('CURVE9767_BACKEND')?.toLowerCase();
  const names = BACKEND_NAMES.filter((name) => !forced || name === forced);
  // On a prime field, WebAssembly is slower than the addon's plain C.
  if (!forced && files.addon === 'curves') names.splice(3, 2, 'portable', 'wasm-simd');
  if (!names.length)
    fail(
      'ERR_BACKEND',
      `CURVE9767_BACKEND must be one of ${BACKEND_NAMES.join(', ')}, but is ${JSON.stringify(forced?.slice(0, 32))}`,
    );

  const rejections = new Map<string, string[]>();
  const formatReasons = (): string =>
    [...rejections].map(([message, backends]) => `${backends.join(', ')}: ${message}`).join('; ');
  const createBackend = (name: BackendName): Backend => {
    if (name.startsWith('wasm') && !globalThis.WebAssembly) {
      throw new Error('this engine has no WebAssembly, or it is switched off');
    }
    if (name === 'wasm-simd') return createWasmBackend(files.simd ?? files.plain);
    if (name === 'wasm-scalar') return createWasmBackend(files.plain);
    return createAddonBackend(files, name);
  };

  for (const name of names) {
    try {
      const backend = createBackend(name);
      const reason = forced ? 'CURVE9767_BACKEND names it' : formatReasons() || 'it is the fastest';
      return { name, reason, backend };
    } catch (error) {
      const message = (error as Error).message;
      // A stack overflow does not rule out the back end for the next call.
      if (OVERFLOW.test(message)) throw error;
      rejections.set(message, [...(rejections.get(message) ?? []), name]);
    }
  }
  if (forced)
    fail('ERR_BACKEND', `CURVE9767_BACKEND names a back end that cannot run. ${formatReasons()}`);
  if (!globalThis.WebAssembly) {
    fail(
      'ERR_BACKEND',
      `This JavaScript engine has no WebAssembly, which curve9767 needs. (${formatReasons()})`,
    );
  }
  const advice = POLICY.test(formatReasons()) ? POLICY_ADVICE : '';
  return fail('ERR_BACKEND', `No back end can run.${advice} (${formatReasons()})`);
}
