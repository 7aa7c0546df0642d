/** The fields in which the user types, pastes, chooses or drops an input. */
import { MAX_KEY_LIST_BYTES } from '../../src/cli/encryption-keys.ts';
import type { Content } from '../../src/cli/key-files.ts';
import { element, on, show } from './dom.ts';

/** Shows `message` next to the field `id`. An empty message clears the error. */
export function setFieldError(id: string, message = ''): void {
  show(`${id}-error`, message && `${message.replace(/^./, (first) => first.toUpperCase())}.`);
  element(id).ariaInvalid = String(Boolean(message));
}

export function onFileChosen(id: string, useFile: (file: File) => unknown): void {
  const input = element<HTMLInputElement>(id);
  on(id, 'change', () => {
    const [file] = input.files ?? [];
    input.value = ''; // so that the same file can be chosen again, after an edit
    if (file) useFile(file);
  });
}

/** Passes a single file that is dropped on `target`. Several are an error of the field `id`. */
export function onFileDropped(
  target: HTMLElement,
  id: string,
  useFile: (file: File) => unknown,
): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    target.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      target.classList.toggle('over', type === 'dragover');
      if (type !== 'drop') return;
      const { files } = event.dataTransfer;
      if (files.length === 1) useFile(files[0] as File);
      else setFieldError(id, `${files.length} files were dropped: drop one file at a time`);
    });
  }
}

/** Passes a file that is dropped on the text box `id`, or opened with its button. */
export function onKeyFile(id: string, useContent: (content: Uint8Array) => unknown): void {
  async function readFile(file: File): Promise<void> {
    let content: Uint8Array | undefined;
    try {
      // The extra byte lets the parser reject a file that is too long.
      content = await file.slice(0, MAX_KEY_LIST_BYTES + 1).bytes();
      await useContent(content);
    } catch (error) {
      setFieldError(id, (error as Error).message.replace(/\.$/, ''));
    }
    content?.fill(0);
  }
  onFileChosen(`${id}-open`, readFile);
  onFileDropped(element(id), id, readFile);
}

/** A drop zone with a file input. */
export class FileField {
  #file: File | undefined;
  readonly #id: string;

  /** A file that is dropped on the text box `textBoxId` is accepted too. */
  constructor(id: string, onChange: () => unknown, textBoxId?: string) {
    this.#id = id;
    const useFile = (file: File): void => {
      this.file = file;
      onChange();
    };
    onFileChosen(id, useFile);
    onFileDropped(element(id).parentElement as HTMLElement, id, useFile);
    if (textBoxId) onFileDropped(element(textBoxId), id, useFile);
  }

  get file(): File | undefined {
    return this.#file;
  }

  set file(file: File | undefined) {
    this.#file = file;
    setFieldError(this.#id);
    show(`${this.#id}-name`, file ? `${file.name}, ${file.size.toLocaleString('en')} bytes` : '');
  }
}

/** `name` is the subject of its error messages. */
type Parser<T> = (content: Content, name: string) => T;

/** A text box whose content is parsed on each change. */
export class TextField<T> {
  /** Undefined while the text is empty or invalid. */
  value: T | undefined;
  readonly #id: string;
  readonly #parse: Parser<T>;

  /** With `formatText`, it accepts a file too, and that returns the new text for the file's value. */
  constructor(
    id: string,
    parse: Parser<T>,
    onChange: () => unknown,
    formatText?: (value: T, currentText: string) => string,
  ) {
    this.#id = id;
    this.#parse = parse;
    const box = element<HTMLTextAreaElement>(id);
    on(id, 'input', () => {
      this.#parseText(box.value.trim());
      onChange();
    });
    if (!formatText) return;
    // If the file is invalid, the box keeps its text and its value.
    onKeyFile(id, (content) => {
      this.text = formatText(parse(content, 'that file'), box.value.trim());
      onChange();
    });
  }

  set text(text: string) {
    element<HTMLTextAreaElement>(this.#id).value = text;
    this.#parseText(text);
  }

  #parseText(text: string): void {
    this.value = undefined;
    try {
      if (text !== '') this.value = this.#parse(text, 'this text');
      setFieldError(this.#id);
    } catch (error) {
      setFieldError(this.#id, (error as Error).message);
    }
  }
}
