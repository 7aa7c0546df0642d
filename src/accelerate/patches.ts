/**
 * The edits to each library's source. An edit passes the library's own objects or functions through
 * a wrapper, and keeps every line number.
 */
import type { LibraryName } from './versions.ts';

export interface PatchContext {
  /** The package's name and version. */
  readonly label: string;
  readonly version: string;
  /** The file's path in its package, with forward slashes. */
  readonly file: string;
  readonly isModule: boolean;
  /** Returns an expression for the function that `wrappers/${wrapper}.ts` exports. */
  importWrapper(wrapper: string): string;
}

/** Returns undefined if the file has nothing to wrap. Throws if its source is not as released. */
type Patch = (source: string, context: PatchContext) => string | undefined;

const isAtLeast = (version: string, minimum: string): boolean =>
  version.localeCompare(minimum, 'en', { numeric: true }) >= 0;

function replaceOnce(
  source: string,
  pattern: string,
  description: string,
  replace: (...groups: string[]) => string,
): string {
  const expression = new RegExp(pattern, 'gm');
  const count = source.match(expression)?.length ?? 0;
  if (count !== 1) throw new Error(`expected one ${description}, but found ${count}`);
  return source.replace(expression, (_, ...groups) => replace(...groups));
}

function getNobleCurves({ file, version }: PatchContext): string[] {
  const name = /^(?:esm\/)?(\w+)\.js$/.exec(file)?.[1] ?? '';
  if (name === 'ed25519') return ['ed25519', 'x25519'];
  if (name === 'ed448') return ['x448'];
  const nistCurves = ['p256', 'p384', 'p521'];
  if (name === 'nist') return nistCurves;
  // From 1.9.0, these files re-export nist.js.
  return nistCurves.includes(name) && !isAtLeast(version, '1.9.0') ? [name] : [];
}

/** An initializer as tsc prints it: one line, or a block that closes in the first column. */
const INITIALIZER = String.raw`(?!.*void 0;\r?$)(.*|.*(?:\r?\n[ \t].*|\r?\n)*\r?\n\}.*);(?=\r?$)`;

const patchNobleCurves: Patch = (source, context) => {
  const { label, version, importWrapper } = context;
  const curves = getNobleCurves(context);
  const isBlinded = isAtLeast(version, '2.3.0');
  let patched = source;
  for (const curve of curves) {
    const options = JSON.stringify({ label: `${label} ${curve}`, isBlinded });
    patched = replaceOnce(
      patched,
      String.raw`^((?:export const |exports\.)${curve} = )${INITIALIZER}`,
      `definition of ${curve}`,
      (start, value) =>
        `${start}/* @__PURE__ */ (0, ${importWrapper(curve)})(${value}, ${options});`,
    );
  }
  return curves.length ? patched : undefined;
};

const patchNobleEd25519: Patch = (source, { label, version, file, isModule, importWrapper }) => {
  if (!/^(lib\/(esm\/)?)?index\.js$/.test(file)) return undefined;
  const [major] = version.split('.');
  const functions = ['getPublicKey', 'sign', 'verify'];
  const labelLiteral = JSON.stringify(label);
  if (major === '1') {
    const wrap = importWrapper('noble-ed25519-v1');
    if (!isModule) return `${source}\n;Object.assign(exports, ${wrap}(exports, ${labelLiteral}));`;
    const library = `{ ${functions}, sync, curve25519, utils }`;
    return `${source}\n;({ ${functions} } = ${wrap}(${library}, ${labelLiteral}));`;
  }
  // The bindings become variables, so the library's own calls, as in keygen, reach the wrappers.
  const names = functions.flatMap((name) => [name, `${name}Async`]);
  const patched = names.reduce(
    (text, name) =>
      replaceOnce(text, `^const (?=${name} = )`, `definition of ${name}`, () => 'let   '),
    source,
  );
  const traits = JSON.stringify({
    throwsForInvalidPoint: !isAtLeast(version, '2.1.0'),
    defersMessageRead: major === '3' && !isAtLeast(version, '3.2.0'),
  });
  const hooks = major === '2' ? 'etc, "sha512Sync"' : 'hashes, "sha512"';
  const call = `${importWrapper('noble-ed25519')}({ ${names} }, ${hooks}, ${labelLiteral}, ${traits})`;
  return `${patched}\n;({ ${names} } = ${call});`;
};

/** Replaces internal functions, so the public ones still validate arguments and allocate results. */
const patchTweetnacl: Patch = (source, { label, file, importWrapper }) => {
  if (!/^nacl(-fast)?\.js$/.test(file)) return undefined;
  const names = ['scalarmult', 'scalarmult_base', 'sign', 'sign_keypair', 'sign_open'].map(
    (name) => `crypto_${name}`,
  );
  const fillRandom = '(bytes, length) => randombytes(bytes, length)';
  const call = `${importWrapper('tweetnacl')}({ ${names} }, ${fillRandom}, ${JSON.stringify(label)})`;
  return replaceOnce(
    source,
    String.raw`^(?=\}\)\(typeof module !== )`,
    "end of the library's closure",
    // The file also runs as a plain script, without `require`, as under webpack's `noParse`.
    () => `;try { ({ ${names} } = ${call}); } catch (_) {}`,
  );
};

export const PATCHES: Readonly<Record<LibraryName, Patch>> = {
  '@noble/curves': patchNobleCurves,
  '@noble/ed25519': patchNobleEd25519,
  tweetnacl: patchTweetnacl,
};
