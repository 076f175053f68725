/** The few elements that every part of a workbook is made of. */
import { h } from "../dom";

export type Tone = "" | "success" | "warning" | "danger";

export function all<T extends Element = HTMLElement>(selector: string, root: ParentNode): T[] {
  return [...root.querySelectorAll<T>(selector)];
}

export function button(label: string, onclick: () => unknown, look = ""): HTMLButtonElement {
  return h("button", { type: "button", class: `button small ${look}`, onclick }, label);
}

export function codeBlock(code: string): HTMLElement {
  return h("pre", { class: "listing", dir: "ltr" }, h("code", {}, code));
}

/** A button that asks for files. */
export function fileButton(
  label: string,
  options: { accept?: string; multiple?: boolean; webkitdirectory?: boolean },
  onFiles: (files: File[]) => unknown,
): HTMLElement {
  const input = h("input", { type: "file", hidden: true, ...options });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would do nothing.
    input.value = "";
    if (files.length) onFiles(files);
  };
  return h(
    "span",
    {},
    button(label, () => input.click()),
    input,
  );
}

/** One message at a time, which screen readers announce. */
export class Messages {
  readonly element = h("div", { class: "messages", role: "status" });

  /** With `closeLabel`, each message has a button that dismisses it. */
  constructor(private readonly options: { closeLabel?: string } = {}) {}

  show(tone: Tone, ...content: (Node | string)[]): void {
    const { closeLabel } = this.options;
    const close = closeLabel && button(closeLabel, () => this.clear(), "quiet");
    this.element.replaceChildren(h("div", { class: `note ${tone}` }, ...content, close));
  }

  clear(): void {
    this.element.replaceChildren();
  }
}

/** A visible copy of one of the lesson's hidden texts, to put in a message. */
export function revealed(element: Element): HTMLElement {
  return h("div", {}, ...element.cloneNode(true).childNodes);
}
