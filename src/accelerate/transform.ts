/** Identifies a library's file and patches it. The Node hook and every bundler plugin call this. */
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { logDebug } from './debug.ts';
import { PATCHES } from './patches.ts';
import { type LibraryName, TESTED_VERSIONS } from './versions.ts';

/** Matches every file that has a patch, and few others. esbuild compiles it with Go's syntax. */
export const FILE_PATTERN: RegExp =
  /[/\\](ed25519|ed448|nist|p256|p384|p521|nacl|nacl-fast)\.js$|ed25519[^/\\]*[/\\](lib[/\\](esm[/\\])?)?index\.js$/;

/** A patched file is at most two directories below its package's root. */
const MAX_DEPTH = 2;
const MARKER = '// Patched by curve9767.';

interface Package {
  readonly root: string;
  readonly name: string;
  readonly version: string;
}

function findPackage(path: string): Package | undefined {
  for (let depth = 0, root = dirname(path); depth <= MAX_DEPTH; depth++, root = dirname(root)) {
    try {
      const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
      if (name) return { root, name, version };
    } catch {
      // This directory has no readable package.json.
    }
  }
  return undefined;
}

/** 'noble-ed25519' exports `wrapNobleEd25519`. */
const getExportName = (wrapper: string): string =>
  `wrap${wrapper.replaceAll(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase())}`;

/** How a patched file loads `wrappers/${wrapper}.ts`. */
export interface WrapperLocation {
  readonly getPath: (wrapper: string) => string;
  /**
   * Whether an ES module uses Node's `createRequire`. Node imports URLs and requires paths, so no
   * specifier would be valid both before and after another loader converts the file to CommonJS.
   */
  readonly usesCreateRequire: boolean;
}

/** Returns the patched source of the file at `path`, or undefined to leave it unchanged. */
export function transformSource(
  path: string,
  source: string | undefined,
  { getPath, usesCreateRequire }: WrapperLocation,
): string | undefined {
  const found = findPackage(path);
  if (!found || !Object.hasOwn(TESTED_VERSIONS, found.name) || source?.includes(MARKER)) return;
  const { root, version } = found;
  const name = found.name as LibraryName;
  const label = `${name} ${version}`;
  const isModule = /^export /m.test(source ?? '');
  const imports = new Set<string>();

  function importBinding(exportName: string, specifier: string): string {
    imports.add(`import { ${exportName} as curve9767_${exportName} } from ${specifier};`);
    return `curve9767_${exportName}`;
  }

  function importWrapper(wrapper: string): string {
    const exportName = getExportName(wrapper);
    const specifier = JSON.stringify(getPath(wrapper));
    if (!isModule) return `require(${specifier}).${exportName}`;
    if (!usesCreateRequire) return importBinding(exportName, specifier);
    const createRequire = importBinding('createRequire', '"node:module"');
    return `${createRequire}(${specifier})(${specifier}).${exportName}`;
  }

  try {
    if (!TESTED_VERSIONS[name].includes(version)) throw new Error('this version is not tested');
    if (source === undefined) throw new Error('another loader hook returned no source');
    const file = relative(root, path).replaceAll('\\', '/');
    const patched = PATCHES[name](source, { label, version, file, isModule, importWrapper });
    if (patched === undefined) return undefined;
    logDebug(`accelerated ${label} (${path})`);
    // The imports share the first line, since not every conversion to CommonJS hoists them.
    return `${[...imports].join('')}${patched}\n${MARKER}\n`;
  } catch (error) {
    logDebug(`skipped ${label} (${path}): ${(error as Error).message}`);
    return undefined;
  }
}
