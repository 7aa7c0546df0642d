/** What a person copies or saves. */
import { element, on, show } from './dom.ts';

export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export interface Result {
  /** Empty for what can only be saved. */
  readonly text: string;
  readonly name: string;
  /** What is saved: by default the text, as a line. */
  readonly content?: Blob;
}

/**
 * Returns the setter of a text box with Copy and Save buttons, which clears it if it has no argument.
 * `subject` completes each button's accessible name.
 */
export function createResultBox(id: string, subject: string): (result?: Result) => void {
  const box = element<HTMLTextAreaElement>(id);
  let shown: Result | undefined;
  function setCopyLabel(label: string): void {
    show(`${id}-copy`, label);
    element(`${id}-copy`).ariaLabel = `${label} ${subject}`;
  }
  const resetCopyLabel = (): void => setCopyLabel('Copy');
  element(`${id}-save`).ariaLabel = `Save ${subject}`;
  on(`${id}-copy`, 'click', async () => {
    const copied = shown;
    let label = 'Copied';
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
    } catch {
      label = 'Press Ctrl+C to copy'; // a page without HTTPS has no clipboard
    }
    dispatchEvent(new Event('copy'));
    if (shown === copied) setCopyLabel(label);
  });
  on(`${id}-copy`, 'blur', resetCopyLabel);
  // Any other copy, by a button or by the keyboard, replaces the clipboard's content.
  addEventListener('copy', resetCopyLabel);
  on(
    `${id}-save`,
    'click',
    () => shown && saveFile(shown.name, shown.content ?? `${shown.text}\n`),
  );

  function set(result?: Result): void {
    shown = result;
    resetCopyLabel();
    box.value = result?.text ?? '';
    box.placeholder = result && !result.text ? `Save it, as ${result.name}` : '';
    element<HTMLButtonElement>(`${id}-copy`).disabled = !result?.text;
    element<HTMLButtonElement>(`${id}-save`).disabled = !result;
  }
  set();
  return set;
}
