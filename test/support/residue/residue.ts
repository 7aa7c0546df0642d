import { build } from '../native/build.ts';

/** The command that runs residue.c on a build of a core. */
export const residueProgram = (options) => build('test/support/residue/residue.c', options);
