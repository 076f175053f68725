/** A result: the main answer, what can be done with it, then one model at a time. */
import type { Count, Section } from "../../protocol/lab";
import { h } from "../dom";
import { icon } from "../icons";
import { renderView } from "../output/view";
import { type Answer, type Bench, namesWithResults } from "./bench";
import { exportButtons } from "./exports";
import { uniqueId } from "./fields";
import { countsOf } from "./splits";
import { t } from "./strings";

const MORE: Partial<Record<Count, number>> = { split_seeds: 5, repeats: 1, model_seeds: 5 };

function renderSection({ title, view }: Section): HTMLElement {
  return h("section", { class: "card" }, h("h3", { class: "kicker" }, title), renderView(view));
}

function moreSeeds(bench: Bench, { plan }: Answer): HTMLElement {
  const buttons = countsOf(plan.setup).map((name) => {
    const count = MORE[name];
    if (!count || plan.setup[name] + count > bench.offers.counts[name][1]) return undefined;
    const onclick = () => {
      if (bench.task) return;
      bench.change({ ...plan.setup, [name]: plan.setup[name] + count });
      void bench.run();
    };
    const label = t(`lab.more.${name}`, { count });
    return h("button", { type: "button", class: "button small", onclick }, icon("add"), label);
  });
  const about = h("p", { class: "aside" }, t("lab.more"));
  return h("div", { class: "more-seeds" }, about, h("div", { class: "actions" }, ...buttons));
}

function modelSwitch(names: string[], choose: (model: number) => void): HTMLElement {
  const group = uniqueId();
  const chips = names.map((name, at) => {
    const radio = { type: "radio", name: group, checked: at === 0, onchange: () => choose(at) };
    return h("label", { class: "chip" }, h("input", radio), h("span", {}, name));
  });
  return h(
    "fieldset",
    { class: "labelled" },
    h("legend", {}, t("lab.results.model")),
    h("div", { class: "chips" }, ...chips),
  );
}

export function renderAnswer(bench: Bench, answer: Answer): HTMLElement {
  const names = namesWithResults(answer);
  const [main, ...others] = answer.results.sections;
  const details = h("div", { class: "stack" });
  const choose = (model: number) =>
    details.replaceChildren(...others.filter((each) => each.model === model).map(renderSection));
  choose(0);
  return h(
    "div",
    { class: "stack answer" },
    main && renderSection(main),
    h(
      "section",
      { class: "card takeaway" },
      moreSeeds(bench, answer),
      h("h3", { class: "kicker" }, t("lab.export")),
      exportButtons(bench, answer),
    ),
    names.length > 1 && modelSwitch(names, choose),
    details,
  );
}
