/** A compiled module, and the back end that it runs on. */
import type { Backend, ModuleFiles } from './backend.ts';
import { type BackendChoice, selectBackend } from './select.ts';

export class NativeModule {
  readonly files: ModuleFiles;
  #loaded: (BackendChoice & { readonly backend: Backend }) | undefined;

  constructor(files: ModuleFiles) {
    this.files = files;
  }

  /** Loads the back end at first use, so that importing costs nothing and cannot fail. */
  load(): BackendChoice & { readonly backend: Backend } {
    this.#loaded ??= selectBackend(this.files);
    return this.#loaded;
  }

  /** Returns the back end in use, and why no faster one is. */
  getChoice(): BackendChoice {
    const { name, reason } = this.load();
    return { name, reason };
  }
}
