/** Valgrind's options, on any processor. */
export const STOP_AT_AN_ERROR = ['-q', '--error-exitcode=1', '--exit-on-first-error=yes'];
