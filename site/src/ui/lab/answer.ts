/** A result: the main answer, what can be done with it, then one model at a time. */
import type { Count, Section } from "../../protocol/lab";
import { h } from "../dom";
import { icon } from "../icons";
import { renderView } from "../output/view";
import { type Answer, type Bench, modelsWithResults } from "./bench";
import { exportButtons } from "./exports";
import { uniqueId } from "./fields";
import { answerButtons } from "./questions";
import { start } from "./setup-form";
import { fieldsInUse } from "./splits";
import { t } from "./strings";

const MORE: [Count, number][] = [
  ["split_seeds", 5],
  ["repeats", 1],
  ["model_seeds", 5],
];

export function renderSection({ title, view }: Section): HTMLElement {
  return h("section", { class: "card" }, h("h3", { class: "kicker" }, title), renderView(view));
}

/** They add to the set-up in the form, which may have moved on from that of the results. */
export function moreSeeds(bench: Bench, form: HTMLElement): HTMLElement {
  const buttons = MORE.map(([name, count]) => {
    const total = () => (bench.shown[name] ?? bench.plan?.setup[name] ?? 0) + count;
    // A count alone would end a planned comparison's fresh seeds, and so its finished runs.
    const fresh = () => (bench.shown.fresh_seeds ? { fresh_seeds: true } : {});
    const onclick = () => bench.task || start(bench, form, { [name]: total(), ...fresh() });
    const label = t(`lab.more.${name}`, { count });
    const more = h(
      "button",
      { type: "button", class: "button small", onclick },
      icon("add"),
      label,
    );
    bench.onChange(() => {
      const fits = total() <= bench.offers.counts[name][1];
      // Fresh seeds are dealt out in order, so more of them would change every split's.
      const keepsRuns = name !== "model_seeds" || !bench.shown.fresh_seeds;
      more.hidden = !(fits && keepsRuns && fieldsInUse(bench).includes(name));
    });
    return more;
  });
  const about = h("p", { class: "aside" });
  bench.onChange(() => {
    about.textContent = t(bench.shown.models.length > 1 ? "lab.more.comparison" : "lab.more");
  });
  return h("div", { class: "more-seeds" }, about, h("div", { class: "actions" }, ...buttons));
}

function modelSwitch(
  models: { model: number; name: string }[],
  choose: (model: number) => void,
): HTMLElement {
  const group = uniqueId();
  const chips = models.map(({ model, name }, at) => {
    const radio = { type: "radio", name: group, checked: at === 0, onchange: () => choose(model) };
    return h("label", { class: "chip" }, h("input", radio), h("span", {}, name));
  });
  return h(
    "fieldset",
    { class: "labelled" },
    h("legend", {}, t("lab.results.model")),
    h("div", { class: "chips" }, ...chips),
  );
}

export function renderAnswer(
  bench: Bench,
  answer: Answer,
  form: HTMLElement,
  more: HTMLElement,
): HTMLElement {
  const models = modelsWithResults(answer);
  const { sections } = answer.results;
  const questionOf = ({ kind }: Section) =>
    answer.plan.questions.find(({ split }) => split === kind);
  const [main, ...others] = sections.filter((each) => !questionOf(each));
  // Like the buttons for more seeds, these act on the set-up in the form.
  const questions = sections.flatMap((section) => {
    const question = questionOf(section);
    if (!question) return [];
    const card = renderSection(section);
    const buttons = answerButtons(question, (changes) => bench.task || start(bench, form, changes));
    card.querySelector(".view-actions")?.before(buttons);
    return [card];
  });
  const details = h("div", { class: "stack" });
  const choose = (model: number) =>
    details.replaceChildren(...others.filter((each) => each.model === model).map(renderSection));
  choose(models[0]?.model ?? 0);
  return h(
    "div",
    { class: "stack answer" },
    main && renderSection(main),
    ...questions,
    h(
      "section",
      { class: "card takeaway" },
      more,
      h("h3", { class: "kicker" }, t("lab.export")),
      exportButtons(bench, answer),
    ),
    models.length > 1 && modelSwitch(models, choose),
    details,
  );
}
