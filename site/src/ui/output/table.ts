import type { Table } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import { h } from "../dom";

const ROWS_AT_ONCE = 500;

/** `<bdi>` keeps a negative number or a range in order on a right-to-left page. */
function renderRow(cells: string[]): HTMLElement {
  return h(
    "tr",
    {},
    ...cells.map((text, column) =>
      column === 0
        ? h("th", { scope: "row" }, h("bdi", {}, text))
        : h("td", {}, h("bdi", {}, text)),
    ),
  );
}

export function renderTable(table: Table, language?: string): HTMLElement {
  const t = cellStrings(language);
  const body = h("tbody");
  const more = h("button", { type: "button", class: "button quiet small", onclick: showMore });

  function showMore(): void {
    const shown = body.rows.length;
    body.append(...table.rows.slice(shown, shown + ROWS_AT_ONCE).map(renderRow));
    const count = table.rows.length - body.rows.length;
    more.textContent = t("view.more_rows", { count });
    more.hidden = count === 0;
  }

  showMore();
  const header = table.header.map((text) =>
    text ? h("th", { scope: "col" }, h("bdi", {}, text)) : h("td"),
  );
  return h(
    "div",
    { class: "result-table" },
    h(
      "div",
      { class: "table-scroll", tabindex: 0, role: "group", "aria-label": table.caption },
      h("table", {}, h("caption", {}, table.caption), h("thead", {}, h("tr", {}, ...header)), body),
      more,
    ),
    table.note && h("p", { class: "aside" }, table.note),
  );
}

/** A button and the place that it opens, which is filled only when first asked for. */
export function disclosure(
  label: (Node | string)[],
  fill: () => Node[],
): [HTMLButtonElement, HTMLElement] {
  const place = h("div", { class: "disclosed", hidden: true });
  const toggle = () => {
    if (!place.hasChildNodes()) place.append(...fill());
    place.hidden = !place.hidden;
    button.ariaExpanded = String(!place.hidden);
  };
  const button = h(
    "button",
    { type: "button", class: "button quiet small", "aria-expanded": "false", onclick: toggle },
    ...label,
  );
  return [button, place];
}
