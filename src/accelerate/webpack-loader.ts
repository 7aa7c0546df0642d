/** The loader that `webpackPlugin` adds. */
import { transformForBundle } from './bundled.ts';

interface LoaderContext {
  readonly resourcePath: string;
  readonly _module?: { readonly type: string };
}

export default function loadSource(this: LoaderContext, source: string): string {
  // An asset's content is emitted as it is, so a patch could not load its wrapper.
  if (this._module?.type.startsWith('asset')) return source;
  return transformForBundle(this.resourcePath, source) ?? source;
}
