export const element = <T extends HTMLElement = HTMLElement>(id: string): T =>
  document.getElementById(id) as T;

/** Everything is shown as text, never as markup. */
export function show(id: string, text: string): void {
  element(id).textContent = text;
}

/** A list item of these texts. The style sheet draws its bar, from `setShare`. */
export function addBar(list: HTMLElement, ...texts: string[]): HTMLElement {
  const item = list.appendChild(document.createElement('li'));
  for (const text of texts) item.appendChild(document.createElement('span')).textContent = text;
  return item;
}

/** Sets a bar's length, from 0 to 1, and its last text. */
export function setShare(bar: HTMLElement, share: number, text: string): void {
  bar.style.setProperty('--share', String(share));
  (bar.lastElementChild as HTMLElement).textContent = text;
}

export const on = (id: string, type: string, listener: () => unknown): void =>
  element(id).addEventListener(type, listener);
