/** What PlatformIO and Arduino read to build the small build. Zephyr's module is in zephyr/. */
import { basename, dirname } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { firmwareSources, library } from './modules.ts';
import type { Outputs } from './outputs.ts';

const { name, version, license } = manifest;
const SUMMARY = 'Signatures, sealed messages and sessions on Curve9767, in constant time.';
const sources = firmwareSources(library);

const forPlatformio = {
  name,
  version,
  description: `${SUMMARY} It is unaudited.`,
  license,
  headers: 'curve9767.h',
  build: {
    srcDir: 'native',
    includeDir: 'native/include',
    srcFilter: sources.map((path) => `+<${path.replace('native/', '')}>`),
    flags: '-Os -fno-lto',
  },
};

const forArduino = {
  name,
  version,
  author: `The ${name} authors`,
  maintainer: `The ${name} authors`,
  sentence: SUMMARY,
  paragraph: 'It is unaudited, and needs a 32-bit processor.',
  category: 'Data Processing',
  url: '',
  architectures: '*',
  includes: 'curve9767.h',
};

/** A sketch cannot pass a macro to a library, so the user writes this header into src/. */
const ARDUINO_CONFIG = `#if __has_include("../../curve9767_config.h")
#include "../../curve9767_config.h"
#endif
`;

export const sdkOutputs: Outputs = {
  'library.json': () => `${JSON.stringify(forPlatformio, null, 2)}\n`,
  'library.properties': () =>
    Object.entries(forArduino)
      .map((entry) => `${entry.join('=')}\n`)
      .join(''),
  // Arduino compiles all the C that is under src/, and nothing else.
  'src/curve9767.h': () => '#include "../native/include/curve9767.h"\n',
  ...Object.fromEntries(
    sources.map((path) => [
      `src/generated/arduino/${basename(dirname(path))}_${basename(path)}`,
      () => `${path.endsWith('.c') ? ARDUINO_CONFIG : ''}#include "../../../${path}"\n`,
    ]),
  ),
};
