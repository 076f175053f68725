/** The first rows of a table, under each column's name, type and count of missing cells. */
import type { Column, Offers, TableFacts } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { grouped, t } from "./strings";

const ROWS = 6;
const MOST_COLUMNS = 60;

export type Role = "target" | "split" | "unused" | undefined;

/** What the set-up makes of each column. A feature has no role of its own. */
export function rolesOf({ shown, plan }: Bench): (column: string) => Role {
  const features = plan && new Set(plan.features);
  return (name) => {
    if (name === shown.target) return "target";
    if (name === plan?.setup.split_column) return "split";
    return shown.drop.includes(name) || features?.has(name) === false ? "unused" : undefined;
  };
}

function heading({ name, kind, missing }: Column, role: Role, offers: Offers): HTMLElement {
  return h(
    "th",
    { scope: "col", class: role, title: name },
    h("bdi", {}, name),
    h("small", {}, offers.kind_labels[kind], role && h("b", {}, " · ", t(`lab.role.${role}`))),
    missing > 0 &&
      h("small", { class: "missing" }, t("lab.preview.missing", { count: grouped(missing) })),
  );
}

export function renderPreview(table: TableFacts, bench: Bench): HTMLElement[] {
  const roleOf = rolesOf(bench);
  // The target comes first: at the far end of a wide table, nobody would see what was proposed.
  const rank = (role: Role) => (role === "target" ? 0 : 1);
  const shown = table.profile
    .map((column, at) => ({ column, at, role: roleOf(column.name) }))
    .sort((a, b) => rank(a.role) - rank(b.role))
    .slice(0, MOST_COLUMNS);
  const missing = () => h("i", { class: "missing" }, t("lab.preview.missing_cell"));
  const rows = table.preview
    .slice(0, ROWS)
    .map((cells, row) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, String(table.row_numbers[row])),
        ...shown.map(({ at, role }) =>
          h("td", { class: role }, cells[at] === null ? missing() : h("bdi", {}, cells[at])),
        ),
      ),
    );
  const header = h(
    "tr",
    {},
    h("th", { scope: "col" }, h("span", { class: "visually-hidden" }, t("lab.preview.row"))),
    ...shown.map(({ column, role }) => heading(column, role, bench.offers)),
  );
  const scroller = h(
    "div",
    {
      class: "table-scroll preview",
      tabindex: 0,
      role: "group",
      "aria-label": t("lab.preview"),
      "data-key": "preview",
    },
    h("table", {}, h("thead", {}, header), h("tbody", {}, ...rows)),
  );
  const count = table.columns.length - shown.length;
  return count
    ? [scroller, h("p", { class: "aside" }, t("lab.preview.more", { count }))]
    : [scroller];
}
