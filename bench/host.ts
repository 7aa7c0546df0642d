/** What Node or the browser gives to the contenders. */
import type { Dalek } from './peers/dalek.ts';

export interface Host {
  readonly browser: boolean;
  /** One copy of an entry of the package for each back end, loaded by calling `use` on it. */
  load<T>(entry: string, use: (api: T) => unknown): Promise<[backend: string, api: T][]>;
  /** Undefined if it has not been built. */
  readonly dalek: { readonly library: Dalek; readonly module: Uint8Array } | undefined;
}
