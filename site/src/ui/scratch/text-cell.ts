import MarkdownIt from "markdown-it";
import { h } from "../dom";
import { drawOrExplain } from "../output/deferred";
import { sanitize } from "../output/sanitize";
import { button } from "../workbook/elements";
import { t } from "./strings";

const markdown = new MarkdownIt({ html: true });

export async function renderMarkdown(source: string): Promise<DocumentFragment> {
  const fragment = await sanitize(markdown.render(source));
  // Imported text must not pass for the page's own buttons or messages.
  for (const name of ["class", "data-run"])
    for (const element of fragment.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  for (const block of fragment.children)
    if (!block.matches("pre")) block.setAttribute("dir", "auto");
  return fragment;
}

/** Markdown that is shown formatted, and edited as plain text. */
export class TextCell extends HTMLElement {
  readonly original = "";
  readonly toolbar = h("div", { class: "actions" });
  readonly #view = h("div", { class: "text-view", ondblclick: () => this.focus() });
  readonly #field = h("textarea", {
    class: "field",
    dir: "auto",
    rows: 3,
    "aria-label": t("scratch.text.label"),
    placeholder: t("scratch.text.label"),
    hidden: true,
    oninput: () => this.dispatchEvent(new CustomEvent("seedbook-edit", { bubbles: true })),
    onkeydown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#finish();
    },
  });
  readonly #toggle = button(t("scratch.text.edit"), () =>
    this.#field.hidden ? this.focus() : this.#finish(),
  );

  get code(): string {
    return this.#field.value;
  }

  set code(source: string) {
    this.#field.value = source;
    this.#render();
  }

  connectedCallback(): void {
    if (this.hasChildNodes()) return;
    this.toolbar.prepend(this.#toggle);
    this.append(this.#view, this.#field, this.toolbar);
  }

  override focus(): void {
    this.#setEditing(true);
    this.#field.focus();
  }

  #finish(): void {
    this.#toggle.focus();
    this.#setEditing(false);
    this.#render();
  }

  #setEditing(editing: boolean): void {
    this.#field.hidden = !editing;
    this.#view.hidden = editing;
    this.#toggle.textContent = t(editing ? "scratch.text.finish" : "scratch.text.edit");
  }

  #render(): void {
    void drawOrExplain(this.#view, async () => {
      this.#view.replaceChildren(await renderMarkdown(this.code));
    });
  }
}

customElements.define("seedbook-text", TextCell);
