/** The libFuzzer targets, built with AddressSanitizer and UndefinedBehaviorSanitizer. */
import { library, publicSources } from '../../native/gen/modules.ts';
import { build } from './native/build.ts';
import { cores, curve9767 } from './native/cores.ts';

export const targets = {
  ...Object.fromEntries(cores.map((core) => [`${core.name}-calls`, { main: 'calls', core }])),
  decoders: { main: 'decoders', core: curve9767 },
  header: { main: 'header', core: curve9767, more: publicSources(library) },
  protocols: { main: 'protocols', core: curve9767, more: publicSources(library) },
  images: { main: 'images', core: curve9767, more: publicSources(library) },
};

export const buildTarget = (name, fault) => fuzzProgram(targets[name], fault);

export function fuzzProgram({ main, core, more = [] }, fault) {
  return build(`test/fuzz/${main}.c`, {
    core,
    fault,
    compiler: 'clang',
    sources: [...core.sources, ...more],
    flags: [
      '-fsanitize=fuzzer-no-link,address,undefined',
      '-fno-sanitize-recover=all',
      // Nearly every comparison is a loop's, and tracing those is many times slower.
      '-fno-sanitize-coverage=trace-cmp,stack-depth',
    ],
    mainFlags: ['-fsanitize=fuzzer'],
  });
}

export const OPTIONS = ['-max_len=400', '-len_control=0', '-artifact_prefix=.cache/'];
