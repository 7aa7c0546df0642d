import { join } from 'node:path';
import { transformSource } from './transform.ts';

/** `transformSource` for a bundle. Each wrapper is its own module, so unused curves are left out. */
export const transformForBundle = (path: string, source: string): string | undefined =>
  transformSource(path, source, {
    getPath: (wrapper) =>
      join(__dirname, `esm/accelerate/wrappers/${wrapper}.js`).replaceAll('\\', '/'),
    usesCreateRequire: false,
  });
