/** Every column with what it holds, where it can be left out or read as another type. */
import type { Column } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { toggled } from "./choices";
import { fold, refill, reveal, whenChanged } from "./fields";
import { type Role, rolesOf } from "./preview";
import { grouped, t } from "./strings";

const AT_ONCE = 100;
const HEADINGS = ["use", "name", "kind", "missing", "distinct", "values"];

export class ColumnList {
  readonly #body = h("tbody");
  readonly #more = h("button", { type: "button", class: "button quiet small" });
  readonly #redraw = whenChanged();
  #count = AT_ONCE;
  readonly element = fold(
    t("lab.columns"),
    h(
      "div",
      { class: "table-scroll columns", tabindex: 0, role: "group", "aria-label": t("lab.columns") },
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h("tr", {}, ...HEADINGS.map((n) => h("th", { scope: "col" }, t(`lab.columns.${n}`)))),
        ),
        this.#body,
      ),
      this.#more,
    ),
  );

  constructor(private readonly bench: Bench) {
    this.element.ontoggle = () => this.update();
    this.#more.onclick = () => {
      this.#count += AT_ONCE;
      this.update();
    };
  }

  update(): void {
    const { table, plan, shown: setup, activity } = this.bench;
    // Until Python has answered, the plan would tick a box that the user has just cleared.
    if (!table || !this.element.open || (activity === "planning" && this.#body.rows.length)) return;
    this.#redraw([table, plan, setup, this.#count], () => {
      const roleOf = rolesOf(this.bench);
      const shown = table.profile.slice(0, this.#count);
      refill(
        this.#body,
        shown.map((column) => this.#row(column, roleOf(column.name))),
      );
      const count = table.columns.length - shown.length;
      this.#more.textContent = t("lab.columns.more", { count });
      this.#more.hidden = count === 0;
    });
  }

  revealKindOf(name: string): void {
    const at = this.bench.table?.columns.indexOf(name) ?? 0;
    this.#count = Math.max(this.#count, at + 1);
    this.element.open = true;
    this.update();
    reveal(this.#body.rows[at]?.querySelector("select") ?? this.element);
  }

  #row(column: Column, role: Role): HTMLElement {
    const { bench } = this;
    const { name } = column;
    const use: HTMLInputElement = h("input", {
      type: "checkbox",
      checked: role !== "unused",
      // What a fix left out is put back beside the sentence that says why.
      disabled: role !== undefined && !bench.shown.drop.includes(name),
      "aria-label": t("lab.columns.use_named", { name }),
      "data-key": `use:${name}`,
      onchange: () => bench.change({ drop: toggled(bench.shown.drop, name, !use.checked) }),
    });
    return h(
      "tr",
      {},
      h("td", {}, use),
      h("th", { scope: "row" }, h("bdi", {}, name), role && h("small", {}, t(`lab.role.${role}`))),
      h("td", {}, this.#kind(column)),
      h("td", {}, grouped(column.missing)),
      h("td", {}, grouped(column.distinct)),
      h("td", {}, h("bdi", {}, column.values)),
    );
  }

  #kind({ name, kind }: Column): Node | string {
    const { bench } = this;
    const labels = bench.offers.kind_labels;
    if (!bench.source.bytes) return labels[kind] ?? kind;
    const kinds = [...new Set([kind, "number", "text"])];
    const select: HTMLSelectElement = h(
      "select",
      {
        class: "field",
        "aria-label": t("lab.columns.kind_named", { name }),
        "data-key": `kind:${name}`,
        onchange: () => {
          const { reading } = bench.shown;
          const text = toggled(reading.text ?? [], name, select.value === "text");
          const numbers = toggled(reading.numbers ?? [], name, select.value !== "text");
          bench.change({ reading: { ...reading, text, numbers } });
        },
      },
      ...kinds.map((value) => h("option", { value }, labels[value])),
    );
    return select;
  }
}
