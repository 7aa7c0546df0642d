/** Node's `process`, where there is one. Reached this way, no bundler tries to polyfill it. */
export const nodeProcess: NodeJS.Process | undefined = Reflect.get(globalThis, 'process');

interface Permission {
  readonly name: 'env' | 'ffi' | 'read';
  readonly variable?: string;
  readonly path?: string;
}

/** Deno stops the program to ask for a permission that it lacks, so the library does without. */
export function isPermitted(permission: Permission): boolean {
  const state = Reflect.get(globalThis, 'Deno')?.permissions?.querySync?.(permission).state;
  return state === undefined || state === 'granted';
}

export function getEnvironmentVariable(variable: string): string | undefined {
  if (!isPermitted({ name: 'env', variable })) return undefined;
  return nodeProcess?.env?.[variable]?.trim() || undefined;
}
