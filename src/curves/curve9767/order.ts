/** The number of points on Curve9767, a prime of 252 bits. */
export const ORDER = 0x0e204b002e7bdf539f8b2e0ed634742d33527e75417be49bfb31f1a665275e71n;
