/** The ways in: a file, a table from an earlier visit, or a bundled data set. */
import { python } from "../../runtime/python";
import { bundledSource, type Shelf, type Shelved, type Source } from "../../storage/lab-shelf";
import { h } from "../dom";
import { icon } from "../icons";
import { all, button, fileButton, Messages } from "../workbook/elements";
import { refill } from "./fields";
import { MAX_FILE_MEGABYTES } from "./files";
import { fullTitleOf, grouped, t, titleOf } from "./strings";

type Handlers = { onFiles(files: File[]): void; onSource(source: Source): void };

export class StartScreen {
  readonly messages = new Messages();
  readonly #removals = new Messages();
  readonly #saved: HTMLElement;

  constructor(
    readonly element: HTMLElement,
    private readonly shelf: Shelf,
    private readonly handlers: Handlers,
  ) {
    const part = (selector: string) => element.querySelector(selector) as HTMLElement;
    const chooser = fileButton(t("lab.choose"), { multiple: true }, handlers.onFiles);
    chooser.querySelector("button")?.setAttribute("class", "button primary large");
    // pandas takes a while to load, and so does finding a file.
    const prepare = () => void python.call("lab.prepare_to_read");
    chooser.addEventListener("click", prepare, { once: true });
    addEventListener("dragenter", prepare, { once: true });
    const formats = t("lab.formats", { megabytes: MAX_FILE_MEGABYTES });
    part(".drop-zone").append(chooser, h("p", {}, formats), h("p", {}, t("lab.private")));
    part(".lab-notices").append(this.messages.element);
    for (const choice of all<HTMLButtonElement>(".lab-bundled button", element))
      choice.onclick = () => handlers.onSource(bundledSource(choice.value));
    this.#saved = part(".lab-saved");
    this.#saved.after(this.#removals.element);
    this.listSaved();
  }

  listSaved(): void {
    const { tables } = this.shelf;
    const hasNamesake = ({ id, name }: Shelved) =>
      tables.some((each) => each.name === name && each.id !== id);
    const rows = tables.map((table) => this.#row(table, hasNamesake(table)));
    refill(this.#saved.querySelector("ul") as HTMLElement, rows);
    this.#saved.hidden = rows.length === 0;
  }

  #row(table: Shelved, hasNamesake: boolean): HTMLElement {
    const name = hasNamesake ? fullTitleOf(table) : titleOf(table);
    const open = () => {
      const source = this.shelf.source(table);
      if (source) this.handlers.onSource(source);
    };
    const disabled = !this.shelf.isWhole(table);
    const remove = () => {
      const restore = this.shelf.remove(table);
      const undo = button(t("lab.undo"), () => {
        restore();
        this.#removals.clear();
        this.listSaved();
        this.#saved.querySelector("button")?.focus();
      });
      this.listSaved();
      this.#removals.show("", t("lab.removed", { name }), " ", undo);
      undo.focus();
    };
    const count = grouped(this.shelf.runs(table).length);
    return h(
      "li",
      {},
      h("button", { type: "button", class: "open", disabled, onclick: open }, h("bdi", {}, name)),
      h(
        "span",
        { class: "aside" },
        disabled ? t("lab.saved.half") : t("lab.saved.runs", { count }),
      ),
      h(
        "button",
        {
          type: "button",
          class: "button quiet small",
          "aria-label": t("lab.remove_named", { name }),
          onclick: remove,
        },
        icon("delete"),
        t("lab.remove"),
      ),
    );
  }
}
