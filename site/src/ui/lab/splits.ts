/** How the rows are split, and how many seeds are tried. */
import type { Count, Setup } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { numberField, SelectField } from "./fields";
import { t } from "./strings";

const COUNTS: Count[] = ["folds", "repeats", "split_seeds", "model_seeds"];

/** The counts that mean something for a set-up. */
export function countsOf({ target, split }: Setup): Count[] {
  if (target === null) return ["model_seeds"];
  if (split === "kfold") return ["folds", "repeats", "model_seeds"];
  return [split === "time" ? "folds" : "split_seeds", "model_seeds"];
}

export function splitFields(bench: Bench): HTMLElement {
  const change = (changes: Partial<Setup>) => bench.change({ ...bench.setup, ...changes });
  const split = new SelectField(t("lab.split"), (split) => change({ split, split_column: null }));
  const column = new SelectField("", (split_column) => change({ split_column }));
  const testSize = numberField(t("lab.test_size"), { low: 1, high: 99, percent: true }, (percent) =>
    // By way of text, so that 1.1 gives the very number that 0.011 gives on the command line.
    change({ test_size: Number(`${percent}e-2`) }),
  );
  const counts = COUNTS.map((name) => {
    const [low, high] = bench.offers.counts[name];
    const choose = (count: number) => change({ [name]: count });
    return { name, field: numberField(t(`lab.${name}`), { low, high, whole: true }, choose) };
  });
  for (const { element } of [split, column]) element.classList.add("wide");

  bench.onChange(() => {
    const { shown, offers, table } = bench;
    const used = countsOf(shown);
    const canStratify = shown.task !== "regression";
    split.show(
      offers.splits.filter(({ name }) => name !== "stratified" || canStratify),
      shown.split,
    );
    split.element.hidden = shown.target === null;

    const isTime = shown.split === "time";
    column.element.hidden = split.element.hidden || !(isTime || shown.split === "grouped");
    column.label.textContent = t(isTime ? "lab.split.time" : "lab.split.groups");
    const names = table?.columns.filter((name) => name !== shown.target);
    const none = { name: null, label: t(isTime ? "lab.split.file_order" : "lab.split.choose") };
    column.show(
      [none, ...(names ?? []).map((name) => ({ name, label: name }))],
      shown.split_column,
    );

    testSize.show(String(Number((shown.test_size * 100).toPrecision(12))));
    testSize.element.hidden = !used.includes("split_seeds");
    for (const { name, field } of counts) {
      field.show(String(shown[name]));
      field.element.hidden = !used.includes(name);
    }
  });
  const fields = [split, column, testSize, ...counts.map(({ field }) => field)];
  return h("div", { class: "field-grid" }, ...fields.map(({ element }) => element));
}
