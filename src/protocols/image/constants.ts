/** The limits of an update image, which the command shares. */

export const MAGIC = 'c9767img';
export const MIN_HEADER_BYTES = 128;
export const MAX_HEADER_BYTES = 2 ** 16;
export const MAX_VERSION = 2 ** 32 - 1;

/** ASCII has one encoding for each name, so that it equals the same name in a C string literal. */
export const PRODUCT_PATTERN = /^(?! )[ -~]{1,32}(?<! )$/;
export const PRODUCT_RULE = '1 to 32 printable ASCII characters, with no space at either end';
