/** `curve9767/register`: patches the supported libraries as Node loads them. */
import nodeModule from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { logDebug } from './debug.ts';
import { FILE_PATTERN, transformSource, type WrapperLocation } from './transform.ts';

/** One file has every wrapper, and loads when the first patched file does. */
const WRAPPERS: WrapperLocation = {
  getPath: () => join(__dirname, 'wrappers.cjs'),
  usesCreateRequire: true,
};

const load: nodeModule.LoadHookSync = (url, context, loadNext) => {
  const loaded = loadNext(url, context);
  if (!url.startsWith('file:') || !FILE_PATTERN.test(url)) return loaded;
  // With a `type` attribute, the importer receives the file's content.
  if (context.importAttributes?.type) return loaded;
  const { source } = loaded;
  const text = source && typeof source !== 'string' ? new TextDecoder().decode(source) : source;
  const patched = transformSource(fileURLToPath(url), text ?? undefined, WRAPPERS);
  return patched === undefined ? loaded : { ...loaded, source: patched };
};

if (nodeModule.registerHooks) nodeModule.registerHooks({ load });
else logDebug('skipped every library: this runtime has no module.registerHooks');
