/** `npm run build:m0 [-- --compact] [--table small|medium|large] [--cpu cortex-m4] [--out directory]` */
import { parseArgs } from 'node:util';
import { buildLibrary, tableNamed } from './toolchain.ts';

try {
  const { values } = parseArgs({
    options: {
      compact: { type: 'boolean' },
      table: { type: 'string', default: 'medium' },
      cpu: { type: 'string' },
      out: { type: 'string', default: 'build/m0' },
    },
  });
  const table = tableNamed(values.table);
  const library = buildLibrary(
    values.out,
    table,
    values.cpu,
    values.compact ? 'compact' : 'armv6m',
  );
  console.log(`Built ${library}, ${values.compact ? 'compact, ' : ''}with the ${table} table.`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
