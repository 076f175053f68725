import { h } from "../dom";
import { drawFormulas } from "../formulas/notes";
import { drawOrExplain } from "../output/deferred";
import { button } from "../workbook/elements";
import { MAX_PAGE_PARTS, toFragment, toHtml } from "./markdown";
import { t } from "./strings";

/** How much is shown of a text that is too large to format. */
const EXCERPT_LENGTH = 500;

const onPage = new Set<TextCell>();

/** Markdown that is shown formatted, and edited as plain text. */
export class TextCell extends HTMLElement {
  readonly original = "";
  /** Called after Shift+Enter has ended an edit. */
  moveOn?: () => void;
  readonly toolbar = h("div", { class: "actions" });
  readonly #view = h("div", { class: "text-view", ondblclick: () => this.focus() });
  readonly #field = h("textarea", {
    class: "field",
    dir: "auto",
    rows: 3,
    "aria-label": t("scratch.text.label"),
    placeholder: t("scratch.text.label"),
    hidden: true,
    oninput: () => {
      this.#source = this.#field.value;
      this.dispatchEvent(new CustomEvent("seedbook-edit", { bubbles: true }));
    },
    onkeydown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#finish();
      if (event.shiftKey) this.moveOn?.();
    },
  });
  readonly #toggle = button(t("scratch.text.edit"), () =>
    this.#field.hidden ? this.focus() : this.#finish(),
  );

  /** The field holds it only while it is edited: even hidden, a field of many lines is slow. */
  #source = "";
  #drawn?: { source: string; html: string | null; parts: number };

  get code(): string {
    return this.#source;
  }

  set code(source: string) {
    this.#source = source;
    if (!this.#field.hidden) this.#field.value = source;
    this.#render();
  }

  /** For a report: the whole text, formatted if the page can format it. */
  async copy(): Promise<Node> {
    this.#render();
    const html = this.#drawn?.html;
    if (typeof html !== "string") return h("pre", { dir: "auto" }, this.code);
    const fragment = await toFragment(html);
    await drawFormulas(fragment);
    return fragment;
  }

  disconnectedCallback(): void {
    onPage.delete(this);
  }

  connectedCallback(): void {
    onPage.add(this);
    this.#render();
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
    if (this.#field.hidden === editing) this.#field.value = editing ? this.#source : "";
    this.#field.hidden = !editing;
    this.#view.hidden = editing;
    this.#toggle.textContent = t(editing ? "scratch.text.finish" : "scratch.text.edit");
  }

  #render(): void {
    const source = this.code;
    const isDrawn = source === this.#drawn?.source && this.#drawn.html !== null;
    if (!this.isConnected || isDrawn) return;
    let room = MAX_PAGE_PARTS;
    for (const other of onPage) if (other !== this) room -= other.#drawn?.parts ?? 0;
    const drawn = { source, ...toHtml(source, room) };
    this.#drawn = drawn;
    void drawOrExplain(this.#view, async () => {
      const content = drawn.html === null ? unformatted(source) : [await toFragment(drawn.html)];
      if (this.#drawn !== drawn) return;
      this.#view.replaceChildren(...content);
      await drawFormulas(this.#view);
    });
  }
}

function unformatted(source: string): Node[] {
  const excerpt = source.slice(0, EXCERPT_LENGTH).split("\n", 5).join("\n");
  return [
    h("p", { class: "note warning" }, t("scratch.text.too_large")),
    h("pre", { dir: "auto" }, excerpt, excerpt !== source && "…"),
  ];
}

customElements.define("seedbook-text", TextCell);
