/** The scratch workbook's cells on the page, kept in step with the saved sheet. */
import type { NotebookCell } from "../../storage/notebook/read";
import { type Place, Sheet } from "../../storage/sheet";
import type { Discarded, Trash } from "../../storage/trash";
import type { Work } from "../../storage/work";
import { SeedbookCell } from "../cell/element";
import { h } from "../dom";
import { type IconName, icon } from "../icons";
import { button, type Messages } from "../workbook/elements";
import { saveCode } from "../workbook/saved-code";
import { opening } from "../workbook/transfer";
import { EarlierOutputs } from "./earlier-outputs";
import { followHeadingLinks } from "./heading-links";
import { t } from "./strings";
import { TextCell } from "./text-cell";

type Row = { element: HTMLElement; editor: SeedbookCell | TextCell };

export class CellList {
  readonly element = h("div", { class: "sheet" });
  readonly undoButton = button(t("scratch.undo_delete"), () => this.#undoDelete(), "quiet");
  readonly sheet: Sheet;
  readonly #outputs: EarlierOutputs;
  /** Deleted rows stay here, so that undoing brings their output back too. */
  readonly #rows = new Map<string, Row>();
  #shown: Row[] = [];

  constructor(
    private readonly work: Work,
    trash: Trash,
    private readonly messages: Messages,
    private readonly onCodeCell: (cell: SeedbookCell) => void,
  ) {
    this.sheet = new Sheet(work, trash);
    this.#outputs = new EarlierOutputs(this.sheet.outputs);
    followHeadingLinks(this.element);
    // After a deletion the keyboard is on a neighbouring row, where the usual keys undo it.
    this.element.onkeydown = ({ target, code, ctrlKey, metaKey }) => {
      if (code === "KeyZ" && (ctrlKey || metaKey) && (target as Element).matches(".row"))
        this.#undoDelete();
    };
    work.onChange(() => this.draw());
  }

  get editors(): Row["editor"][] {
    return this.#shown.map(({ editor }) => editor);
  }

  get codeCells(): SeedbookCell[] {
    return this.editors.filter((editor) => editor instanceof SeedbookCell);
  }

  /** As a notebook file holds them. */
  async contents(): Promise<NotebookCell[]> {
    const read = async (editor: Row["editor"]): Promise<NotebookCell> =>
      editor instanceof SeedbookCell
        ? { kind: "code", source: editor.code, result: await this.#outputs.resultOf(editor) }
        : { kind: "text", source: editor.code };
    return Promise.all(this.editors.filter(({ code }) => code.trim()).map(read));
  }

  /** Adds cells at the end, and returns a way to take them out again. Nothing runs. */
  append(cells: NotebookCell[]): () => void {
    const ids = this.sheet.append(cells);
    this.draw();
    this.#row(ids[0])?.element.scrollIntoView({ block: "center" });
    return () => this.#delete(ids.filter((id) => this.#row(id)?.element.isConnected));
  }

  restore(deletion: Discarded<"cells">): void {
    const ids = this.sheet.restore(deletion);
    this.messages.clear();
    this.#row(ids[0])?.element.focus();
  }

  add(kind: NotebookCell["kind"], after = this.sheet.places.at(-1)?.id ?? ""): void {
    void opening({ name: "" }, this.messages, () => {
      const [id] = this.sheet.insertAfter(after, { kind, source: "" });
      this.draw();
      this.#row(id)?.editor.focus();
    });
  }

  clear(): void {
    this.#delete(this.sheet.places.map(({ id }) => id));
  }

  draw(): void {
    const rows = this.sheet.places.map((place) => this.#row(place.id) ?? this.#create(place));
    const wanted = new Set(rows);
    for (const row of this.#shown) if (!wanted.has(row)) row.element.remove();
    let next = this.element.firstElementChild;
    for (const [index, { element }] of rows.entries()) {
      if (element === next) next = element.nextElementSibling;
      else this.element.insertBefore(element, next);
      element.ariaLabel = t("scratch.cell", { number: index + 1, total: rows.length });
    }
    this.#shown = rows;
    this.undoButton.hidden = this.sheet.deletions.length === 0;
  }

  #row(id = ""): Row | undefined {
    return this.#rows.get(id);
  }

  #delete(ids: string[]): void {
    const index = this.#shown.indexOf(this.#row(ids[0]) as Row);
    const deletion = this.sheet.delete(ids);
    this.messages.clear();
    if (!deletion) return;
    this.draw();
    (this.#shown[index] ?? this.#shown.at(-1))?.element.focus();
    const undo = button(t("scratch.undo"), () => this.restore(deletion));
    this.messages.show("", h("p", {}, t("scratch.deleted", { count: ids.length })), undo);
  }

  /** A note is passed over without being opened. Code at the very end gets a new cell below it. */
  #moveOn(from: Row): void {
    const next = this.#shown[this.#shown.indexOf(from) + 1];
    if (next?.editor instanceof SeedbookCell) next.editor.focus();
    else if (next) next.element.focus({ preventScroll: true });
    else if (from.editor instanceof SeedbookCell && from.editor.code.trim()) this.add("code");
    this.#shown[this.#shown.indexOf(from) + 1]?.element.scrollIntoView({ block: "nearest" });
  }

  #undoDelete(): void {
    const [latest] = this.sheet.deletions;
    if (latest) this.restore(latest);
  }

  #create({ id, kind }: Place): Row {
    const editor = kind === "code" ? new SeedbookCell() : new TextCell();
    const move = (step: 1 | -1) => (event: Event) => {
      this.sheet.move(id, step);
      this.draw();
      // Moving an element in the page drops the keyboard's focus.
      (event.currentTarget as HTMLElement).focus();
    };
    const tools = h(
      "span",
      { class: "cell-tools", slot: "actions" },
      iconButton("up", t("scratch.move_up"), move(-1)),
      iconButton("down", t("scratch.move_down"), move(1)),
      iconButton("add", t("scratch.add_below"), () => this.add("code", id)),
      iconButton("text", t("scratch.add_text_below"), () => this.add("text", id)),
      iconButton("delete", t("scratch.delete"), () => this.#delete([id])),
    );
    if (editor instanceof TextCell) editor.toolbar.append(tools);
    else {
      editor.append(tools);
      this.onCodeCell(editor);
    }
    const row = {
      editor,
      element: h("div", { class: "row", role: "group", tabindex: -1 }, editor),
    };
    editor.moveOn = () => this.#moveOn(row);
    row.element.onkeydown = (event) => {
      if (event.target !== row.element || event.key !== "Enter") return;
      event.preventDefault();
      if (!event.shiftKey) return editor.focus();
      if (editor instanceof SeedbookCell && !editor.running) void editor.run();
      this.#moveOn(row);
    };
    saveCode(editor, id, this.work);
    if (editor instanceof SeedbookCell) this.#outputs.add(editor, id);
    this.#rows.set(id, row);
    return row;
  }
}

function iconButton(name: IconName, label: string, onclick: (event: Event) => void): HTMLElement {
  const look = "button quiet small";
  return h(
    "button",
    { type: "button", class: look, title: label, "aria-label": label, onclick },
    icon(name),
  );
}
