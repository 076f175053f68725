/** How the rows are split, and how many seeds are tried. */
import type { Count, Named, Setup } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { numberField, SelectField } from "./fields";
import { t } from "./strings";

const COUNTS: Count[] = ["folds", "repeats", "split_seeds", "model_seeds"];

/** The fields about splits and seeds that mean something for the set-up in the form. */
export function fieldsInUse({ shown, offers }: Bench): (keyof Setup)[] {
  const ofSplit = shown.target === null ? [] : offers.split_fields[shown.split ?? "random"];
  return [...(ofSplit ?? []), "model_seeds"];
}

export function splitFields(bench: Bench): HTMLElement {
  const change = (changes: Partial<Setup>) => bench.change(changes);
  const split = new SelectField(t("lab.split"), (split) => change({ split }));
  const column = new SelectField("", (split_column) => change({ split_column }));
  const testSize = numberField(t("lab.test_size"), { low: 1, high: 99, percent: true }, (percent) =>
    // By way of text, so that 1.1 gives the very number that 0.011 gives on the command line.
    change({ test_size: Number(`${percent}e-2`) }),
  );
  const counts = COUNTS.map((name) => {
    const [low, high] = bench.offers.counts[name];
    const choose = (count: number | null) => change({ [name]: count });
    const range = { low, high, whole: true, optional: name !== "folds" };
    return { name, field: numberField(t(`lab.${name}`), range, choose) };
  });
  const fresh: HTMLInputElement = h("input", {
    type: "checkbox",
    onchange: () => change({ fresh_seeds: fresh.checked }),
  });
  const freshSeeds = { element: h("label", { class: "tick" }, fresh, t("lab.fresh_seeds")) };
  for (const { element } of [split, column, freshSeeds]) element.classList.add("wide");

  bench.onChange(() => {
    const { shown, offers, table } = bench;
    const used = fieldsInUse(bench);
    const suits = ({ name }: Named) =>
      !shown.task || (offers.split_task[name] ?? shown.task) === shown.task;
    split.show(offers.splits.filter(suits), shown.split);
    split.element.hidden = shown.target === null;

    const isTime = shown.split === "time";
    column.element.hidden = !used.includes("split_column");
    column.label.textContent = t(isTime ? "lab.split.time" : "lab.split.groups");
    const names = table?.columns.filter((name) => name !== shown.target);
    const none = { name: null, label: t(isTime ? "lab.split.file_order" : "lab.split.choose") };
    column.show(
      [none, ...(names ?? []).map((name) => ({ name, label: name }))],
      shown.split_column,
    );

    testSize.show(String(Number((shown.test_size * 100).toPrecision(12))));
    testSize.element.hidden = !used.includes("test_size");
    for (const { name, field } of counts) {
      field.show(String(shown[name] ?? ""), String(bench.plan?.setup[name] ?? ""));
      field.element.hidden = !used.includes(name);
    }
    fresh.checked = shown.fresh_seeds === true;
    freshSeeds.element.hidden =
      shown.target === null || !(fresh.checked || shown.models.length > 1);
  });
  const fields = [split, column, testSize, ...counts.map(({ field }) => field), freshSeeds];
  return h("div", { class: "field-grid" }, ...fields.map(({ element }) => element));
}
