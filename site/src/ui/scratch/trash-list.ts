/** Deleted cells and earlier files, to bring back or to be rid of. */
import { editIn } from "../../storage/cell-code";
import { cellsIn } from "../../storage/sheet";
import type { Discarded, Trash } from "../../storage/trash";
import type { Work } from "../../storage/work";
import { h } from "../dom";
import { button } from "../workbook/elements";
import { sizeText } from "./file-list";
import { t } from "./strings";

const EXCERPT_LENGTH = 40;

export function trashList(
  work: Work,
  trash: Trash,
  act: { restore(entry: Discarded): void; onEmptied(): void },
): HTMLElement {
  const summary = h("summary");
  const content = h("div");
  const element = h("details", { class: "trash", ontoggle: draw }, summary, content);
  let drawn = "";

  function draw() {
    const entries = trash.all;
    const state = [element.open, ...entries.map(({ key }) => key)].join();
    if (state === drawn) return;
    drawn = state;
    element.hidden = entries.length === 0;
    summary.textContent = t("scratch.trash", { count: entries.length });
    if (!element.open) return content.replaceChildren();
    const empty = () => {
      trash.forget(entries);
      draw();
      act.onEmptied();
    };
    content.replaceChildren(
      h("ul", { class: "trash-list" }, ...entries.map(item)),
      button(t("scratch.trash.empty"), empty),
    );
  }

  function item(entry: Discarded): HTMLElement {
    const [name, facts] =
      entry.reason === "cells"
        ? [excerpt(entry), t("scratch.trash.cells", { count: cellsIn(entry).length })]
        : [entry.name, t(`scratch.trash.${entry.reason}`, { size: sizeText(entry.bytes.length) })];
    const restore = button(t("scratch.trash.restore"), () => act.restore(entry), "quiet");
    return h(
      "li",
      {},
      h("bdi", { class: "file-name" }, name),
      h("span", { class: "aside" }, facts),
      h("span", { class: "actions", role: "group", "aria-label": `${name} ${facts}` }, restore),
    );
  }

  work.onChange(draw);
  work.onStatus(draw);
  draw();
  return element;
}

function excerpt({ versions }: Discarded<"cells">): string {
  const code = versions.map(({ value }) => editIn(value)?.code.trim()).find(Boolean) ?? "";
  return code.slice(0, EXCERPT_LENGTH).toWellFormed() + (code.length > EXCERPT_LENGTH ? "…" : "");
}
