/** `npm run tools -- clang rust` installs those of toolchain.ts's tools. */
import { needTool, type Tool } from './toolchain.ts';

for (const tool of process.argv.slice(2)) needTool(tool as Tool);
