/** `curve9767/image`: signed update images, which `curve9767_verify_image` checks on a device. */

export * from '../curves/common.ts';
export type { ImageOptions } from '../protocols/image/format.ts';
export {
  type ImagePolicy,
  type Images,
  image,
  type VerifiedImage,
} from '../protocols/image/image.ts';
