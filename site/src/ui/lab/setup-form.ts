/** The set-up: target and models in sight, the rest on request, and the button that runs it. */
import type { Setup, Task } from "../../protocol/lab";
import { h } from "../dom";
import { icon } from "../icons";
import type { Bench } from "./bench";
import { problem } from "./calls";
import { fold, numberField, refill, reveal, SelectField, whenChanged } from "./fields";
import { modelPicker, modelSettings } from "./models";
import { splitFields } from "./splits";
import { grouped, t } from "./strings";

function targetFields(bench: Bench): HTMLElement {
  const target = new SelectField(t("lab.target"), (target) => bench.change({ target }));
  const task = new SelectField(t("lab.task"), (task) => bench.change({ task: task as Task }));
  const metric = new SelectField(t("lab.metric"), (metric) => bench.change({ metric }));
  target.element.classList.add("wide");
  bench.onChange(() => {
    const { shown, offers, table } = bench;
    const columns = table?.columns.map((name) => ({ name, label: name })) ?? [];
    target.show([...columns, { name: null, label: t("lab.target.none") }], shown.target);
    task.show(
      offers.tasks.filter(({ name }) => name !== "clustering"),
      shown.task,
    );
    metric.show(
      offers.metrics.filter((each) => each.task === shown.task),
      shown.metric,
    );
    task.element.hidden = metric.element.hidden = shown.target === null;
  });
  return h("div", { class: "field-grid" }, target.element, task.element, metric.element);
}

function marginField(bench: Bench): HTMLElement {
  const options = { low: 1e-9, high: 1e15, optional: true, hint: t("lab.margin.about") };
  const field = numberField(t("lab.margin"), options, (margin) => bench.change({ margin }));
  bench.onChange(() => {
    const { margin, models, target } = bench.shown;
    field.show(String(margin ?? ""));
    field.element.hidden = target === null || models.length < 2;
  });
  return field.element;
}

/** Runs the set-up in the form, with `change`, unless a field holds what it cannot take. */
export function start(bench: Bench, form: HTMLElement, change?: Partial<Setup>): void {
  const refused = [...form.querySelectorAll<HTMLElement>("[aria-invalid=true]")];
  const first = refused.find((control) => !control.closest("[hidden]"));
  if (change && !first) bench.change(change);
  // An earlier check that lacked only the connection is no reason to refuse.
  else if (!first && bench.failure?.cause.outcome.status === "unavailable") bench.check();
  if (first) reveal(first);
  else if (bench.canRun || bench.activity) void bench.run();
  else bench.check(); // Says again what stands in the way, or finds it gone.
}

/** Run and Stop are one button, so that the keyboard never loses its place. */
function runControls(bench: Bench, choices: HTMLElement): HTMLElement {
  // On the click, which Enter in a field also makes: a sandboxed frame never lets a form submit.
  const onclick = (event: MouseEvent) => {
    event.preventDefault();
    if (!bench.task) start(bench, choices);
    // The second half of a double click on Run is no wish to stop.
    else if (event.detail < 2) bench.stop();
  };
  const run = h("button", { type: "submit", onclick });
  const plan = h("p", { class: "hint" });
  const trouble = h("div", { role: "alert" });
  const cautions = h("p", { class: "note warning", hidden: true });
  const [relabel, explain] = [whenChanged(), whenChanged()];

  bench.onChange(() => {
    const { task, done, failure } = bench;
    const total = (bench.canRun && bench.plan?.total_fits) || 0;
    const label = task ? "lab.stop" : done > 0 && done < total ? "lab.continue" : "lab.run";
    relabel([label], () => {
      run.className = `button large ${task ? "danger" : "primary"}`;
      run.replaceChildren(icon(task ? "stop" : "run"), t(label));
    });
    const { rows = 0, features = [] } = bench.plan ?? {};
    const sizes = {
      total: grouped(total),
      rows: grouped(rows),
      features: grouped(features.length),
    };
    const finished = done ? `\n${t("lab.plan.finished", { count: grouped(done) })}` : "";
    plan.textContent = total ? t("lab.plan", sizes) + finished : "";
    cautions.textContent = (total && bench.plan?.cautions.join(" ")) || "";
    cautions.hidden = !cautions.textContent;

    const cause = failure?.of === "setup" ? failure.cause : undefined;
    const { lacksModel } = bench.choices;
    explain([cause, lacksModel], () =>
      refill(trouble, [
        lacksModel ? problem(t("lab.models.none")) : cause?.explain(() => bench.check()),
      ]),
    );
  });
  return h("div", { class: "run-controls" }, trouble, cautions, run, plan);
}

export function setupForm(bench: Bench): HTMLElement {
  const choices = h(
    "fieldset",
    { class: "choices" },
    targetFields(bench),
    modelPicker(bench),
    h(
      "div",
      {},
      fold(t("lab.parameters"), modelSettings(bench), marginField(bench)),
      fold(t("lab.seeds"), splitFields(bench)),
    ),
  );
  const form = h(
    "form",
    { class: "card setup", "aria-labelledby": "lab-setup" },
    h("h2", { id: "lab-setup", class: "visually-hidden" }, t("lab.setup")),
    choices,
    runControls(bench, choices),
  );
  bench.onChange(() => {
    form.hidden = !bench.table || bench.failure?.of === "table";
    // Enter in a field starts a run too, and a disabled field would drop the focus.
    if (bench.task && choices.contains(document.activeElement))
      form.querySelector<HTMLElement>("[type=submit]")?.focus();
    choices.disabled = bench.task !== undefined;
  });
  return form;
}
