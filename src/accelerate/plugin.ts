/**
 * `curve9767/plugin`: patches the supported libraries in a bundle. The types here are the parts of
 * each bundler's own types that a plugin uses, so that no bundler has to be installed.
 */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { transformForBundle } from './bundled.ts';
import { FILE_PATTERN } from './transform.ts';

export interface EsbuildPlugin {
  name: string;
  /** Registers the plugin's callback. esbuild calls it. */
  setup: (build: {
    onLoad(
      options: { filter: RegExp; namespace: string },
      callback: (args: {
        path: string;
        suffix: string;
        with?: Record<string, string>;
      }) => Promise<{ contents: string } | undefined>,
    ): void;
  }) => void;
}

export interface RollupPlugin {
  name: string;
  transform: {
    order: 'pre';
    handler: (source: string, id: string) => { code: string; map: null } | null;
  };
}

export interface VitePlugin extends RollupPlugin {
  config: () => { optimizeDeps: { rolldownOptions: { plugins: RollupPlugin[] } } };
}

export interface WebpackPlugin {
  apply: (compiler: { options: { module: { rules: unknown[] } } }) => void;
}

const name = 'curve9767';

/**
 * Creates an esbuild plugin that accelerates @noble/curves, @noble/ed25519 and tweetnacl.
 *
 * @returns A value for esbuild's `plugins`.
 * @example
 * ```ts
 * import { esbuildPlugin } from 'curve9767/plugin';
 * const options = { bundle: true, plugins: [esbuildPlugin()] };
 * console.log(options.plugins[0]?.name); // curve9767
 * ```
 */
export function esbuildPlugin(): EsbuildPlugin {
  return {
    name,
    setup(build) {
      build.onLoad(
        { filter: FILE_PATTERN, namespace: 'file' },
        async ({ path, suffix, with: attributes }) => {
          // With a `type` attribute or a suffix such as `?raw`, the importer may receive the file's content.
          if (attributes?.type || suffix) return undefined;
          // esbuild itself reads a file that Node cannot, such as one in Yarn's archives.
          const source = await readFile(path, 'utf8').catch(() => undefined);
          const contents = source && transformForBundle(path, source);
          return contents ? { contents } : undefined;
        },
      );
    },
  };
}

const createRollupPlugin = (): RollupPlugin => ({
  name,
  transform: {
    // Before the conversion of CommonJS, which must see the patch's `require`.
    order: 'pre',
    handler(source, id) {
      // Vite's development server appends a cache key.
      const path = id.replace(/\?v=\w+$/, '');
      const code = FILE_PATTERN.test(path) && transformForBundle(path, source);
      return code ? { code, map: null } : null;
    },
  },
});

/**
 * Creates a Vite or Rollup plugin that accelerates @noble/curves, @noble/ed25519 and tweetnacl.
 *
 * @returns A value for Vite's or Rollup's `plugins`.
 * @example
 * ```ts
 * import { vitePlugin } from 'curve9767/plugin';
 * const config = { plugins: [vitePlugin()] };
 * console.log(config.plugins[0]?.name); // curve9767
 * ```
 */
export function vitePlugin(): VitePlugin {
  return {
    ...createRollupPlugin(),
    // The development server bundles dependencies in a separate build.
    config: () => ({ optimizeDeps: { rolldownOptions: { plugins: [createRollupPlugin()] } } }),
  };
}

/**
 * Creates a webpack plugin that accelerates @noble/curves, @noble/ed25519 and tweetnacl.
 *
 * @returns A value for webpack's `plugins`.
 * @example
 * ```ts
 * import { webpackPlugin } from 'curve9767/plugin';
 * const config = { plugins: [webpackPlugin()] };
 * console.log(config.plugins.length); // 1
 * ```
 */
export function webpackPlugin(): WebpackPlugin {
  return {
    apply(compiler) {
      const loader = join(__dirname, 'webpack-loader.cjs');
      compiler.options.module.rules.push({ test: FILE_PATTERN, enforce: 'pre', loader });
    },
  };
}
