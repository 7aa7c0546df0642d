import { ANY_LENGTH, LONG_OUTPUT, type Operation } from '../../gen/manifest.ts';

/** The operation of shake_handler.h. */
export const shake: Operation = {
  data: { prefix: ANY_LENGTH, message: ANY_LENGTH },
  output: LONG_OUTPUT,
};
