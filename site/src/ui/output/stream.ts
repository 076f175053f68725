import { h } from "../dom";
import { Terminal } from "./terminal";

/** New text makes the browser lay out its whole block again, so blocks are kept short. */
const BLOCK_CHARACTERS = 4000;
const COLUMNS = /\S {2,}\S|^ +\[/m;

/** Printed text that grows, and stays scrolled to its end unless the reader has scrolled back. */
export class TextStream {
  readonly element: HTMLElement;
  readonly #terminal = new Terminal();
  #lines = new Text();
  readonly #lastLine = new Text();

  constructor(
    readonly kind: string,
    label: string,
  ) {
    const text = h("pre", {}, h("div", {}, this.#lines, this.#lastLine));
    this.element = h(
      "div",
      { class: `stream ${kind}`, dir: "ltr", tabindex: 0, role: "group", "aria-label": label },
      text,
    );
  }

  write(text: string): void {
    this.#lines.appendData(this.#terminal.write(text));
    this.#lastLine.data = this.#terminal.line;
    // Wrapping suits sentences and ruins a printed table.
    if (COLUMNS.test(text)) this.element.classList.add("columns");
    if (this.#lines.length > BLOCK_CHARACTERS) {
      const full = this.#lines.parentElement;
      this.#lines = new Text();
      full?.after(h("div", {}, this.#lines, this.#lastLine));
    }
  }
}
