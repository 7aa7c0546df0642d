/** `curve9767/age`. It contains no curve: pass it the schemes of your recipients. */
export * from '../curves/common.ts';
export {
  type Age,
  type AgeDecryptOptions,
  type AgeEncryptOptions,
  type AgeKind,
  type AgeScheme,
  age,
} from '../protocols/age/age.ts';
