/** Needs for describeWith. Each names a tool and the command that installs it. */
import { findProgram } from '../../scripts/programs.ts';
import { findTool } from '../../scripts/toolchain.ts';

/** The need of a program that comes in these Debian packages. */
export const debianProgram = (name, packages = name) => ({
  [`${name} (\`apt-get install ${packages}\`)`]: findProgram(name),
});

/** The need of some of scripts/toolchain.ts's tools. */
export const pinnedTools = (...tools) =>
  Object.fromEntries(
    tools.map((tool) => [`${tool} (\`npm run tools -- ${tool}\`)`, findTool(tool)]),
  );
