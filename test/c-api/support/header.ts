/** The functions of curve9767.h and their parameters, read from the header itself. */
import { readFileSync } from 'node:fs';

export const HEADER_TEXT = readFileSync('native/include/curve9767.h', 'utf8');
/** Without its comments. */
export const HEADER = HEADER_TEXT.replaceAll(/\/\*.*?\*\//gs, '');

/** `isBuffer` is true for a pointer to data, and `isOutput` if that data is not const. */
function parseParameter(declaration) {
  const rows = /\(\*(\w+)\)\[/.exec(declaration);
  if (rows) return { name: rows[1], type: 'uint8_t', isBuffer: true };
  const callback = /\(\*(\w+)\)/.exec(declaration);
  if (callback) return { name: callback[1], type: 'function', isBuffer: false };
  const [, isConst, type, star, name, length] = /^(const )?(\w+) (\*?)(\w+)(?:\[(\d+)\])?$/.exec(
    declaration.trim().replaceAll(/\s+/g, ' '),
  );
  const isBuffer = Boolean(star || length);
  return { name, type, isBuffer, isOutput: isBuffer && !isConst };
}

/** By name, without the prefix `curve9767_`. */
export const FUNCTIONS = Object.fromEntries(
  [...HEADER.matchAll(/^(\w[\w ]*?[ *])curve9767_(\w*[a-z\d])\(([^)]*)\);/gm)].map(
    ([, result, name, list]) => [
      name,
      {
        hasStatus: result.includes('FALLIBLE'),
        parameters: list === 'void' ? [] : list.split(',').map(parseParameter),
      },
    ],
  ),
);

/** The fields of each struct of options, and of a policy. Each has the size of a pointer, and is an input. */
export const OPTION_FIELDS = Object.fromEntries(
  [...HEADER.matchAll(/typedef struct \{([^}]*)\} (\w+_(?:options|policy));/g)].map(
    ([, body, type]) => [
      type,
      body
        .split(';')
        .slice(0, -1)
        .map((field) => ({ ...parseParameter(field), isOutput: false })),
    ],
  ),
);
