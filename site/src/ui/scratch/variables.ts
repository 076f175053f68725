/** The variables that Python holds now. It is asked only while the list is open. */
import type { Variable } from "../../protocol/workbook";
import { python } from "../../runtime/python";
import { h } from "../dom";
import { t } from "./strings";

const COLUMNS = ["name", "type", "shape", "value"] as const;

export class Variables {
  readonly #content = h("div", {
    class: "table-scroll",
    tabindex: 0,
    role: "group",
    "aria-label": t("scratch.variables"),
  });
  readonly element = h(
    "details",
    { class: "variables", ontoggle: () => this.refresh() },
    h("summary", {}, t("scratch.variables")),
    this.#content,
  );
  #generation = python.generation;

  constructor() {
    python.onStatus(() => {
      if (this.#generation !== python.generation) this.#draw([]);
      this.#generation = python.generation;
    });
    this.#draw([]);
  }

  async refresh(): Promise<void> {
    if (!this.element.open || !["ready", "loading"].includes(python.status.state)) return;
    const outcome = await python.call<Variable[]>("variables.listed").outcome;
    if (outcome.status === "done") this.#draw(outcome.value);
  }

  #draw(variables: Variable[]): void {
    const header = COLUMNS.map((column) =>
      h("th", { scope: "col" }, t(`scratch.variables.${column}`)),
    );
    const code = (text: string) => h("bdi", { dir: "ltr" }, text);
    const row = ({ name, type, shape, value }: Variable) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, code(name)),
        ...[type, shape, value].map((text) => h("td", {}, code(text))),
      );
    this.#content.replaceChildren(
      variables.length
        ? h(
            "table",
            {},
            h("thead", {}, h("tr", {}, ...header)),
            h("tbody", {}, ...variables.map(row)),
          )
        : h("p", { class: "aside" }, t("scratch.variables.none")),
    );
  }
}
