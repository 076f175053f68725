/** Which models to run, and their main parameters. */
import type { Family, Model, Parameter, Task, Value } from "../../protocol/lab";
import { h } from "../dom";
import { type IconName, icon } from "../icons";
import type { Bench } from "./bench";
import { numberField, parseNumber, refill, SelectField, TextField, whenChanged } from "./fields";
import { t } from "./strings";

const modelsOf = (bench: Bench): Model[] => bench.shown.models;

/** While Python has not proposed a task, the target says which models can apply. */
const taskOf = ({ shown }: Bench): Task =>
  shown.task ?? (shown.target === null ? "clustering" : "classification");

const labelOf = (family: Family, { shown }: Bench): string =>
  (shown.task && family.tasks[shown.task]) || family.label;

export function modelPicker(bench: Bench): HTMLElement {
  const boxes = bench.offers.models.map((family) => {
    const onchange = () => {
      const others = modelsOf(bench).filter(({ name }) => name !== family.name);
      const picked = box.checked ? [{ name: family.name, parameters: {} }] : [];
      bench.change({ models: [...others, ...picked] });
    };
    const box: HTMLInputElement = h("input", { type: "checkbox", onchange });
    const caption = h("span");
    return { family, box, caption, label: h("label", {}, box, caption) };
  });
  const hint = h("span", { class: "hint" }, t("lab.models.about"));
  bench.onChange(() => {
    const task = taskOf(bench);
    for (const { family, box, caption, label } of boxes) {
      box.checked = modelsOf(bench).some(({ name }) => name === family.name);
      box.disabled = !box.checked && modelsOf(bench).length >= bench.offers.most_models;
      caption.textContent = labelOf(family, bench);
      label.hidden = !family.tasks[task] && !box.checked;
    }
    hint.hidden = task === "clustering";
  });
  return h(
    "fieldset",
    { class: "labelled" },
    h("legend", {}, t("lab.models"), " ", hint),
    h("div", { class: "model-list" }, ...boxes.map(({ label }) => label)),
  );
}

type ParameterField = { element: HTMLElement; show(value: Value): void };

function parameterField(
  parameter: Parameter,
  mostLayers: number,
  choose: (value: Value) => void,
): ParameterField {
  const { label, unset } = parameter;
  if (parameter.type === "choice") {
    const field = new SelectField(label, choose);
    const options = parameter.choices.map((name) => ({ name, label: name ?? unset }));
    return { element: field.element, show: (value) => field.show(options, value as string | null) };
  }
  const { type, low, high } = parameter;
  const range = { low, high, whole: type !== "number", optional: parameter.default === null };
  const layers = {
    parse(text: string) {
      const sizes =
        text.match(/[^\s,،、，;()[\]]+/g)?.map((size) => parseNumber(size, range)) ?? [];
      const fits = sizes.length > 0 && sizes.length <= mostLayers && !sizes.includes(undefined);
      return fits ? (sizes as number[]) : undefined;
    },
    complaint: t("lab.invalid.layers", { low, high, most: mostLayers }),
    hint: t("lab.parameters.layers"),
  };
  const field =
    type === "layers" ? new TextField(label, layers, choose) : numberField(label, range, choose);
  return {
    element: field.element,
    show: (value) => field.show([value ?? []].flat().join(", "), unset),
  };
}

function settingsOf(bench: Bench, at: number, family: Family) {
  const change = (edit: (models: Model[], model: Model) => Model[]) => {
    const models = modelsOf(bench);
    bench.change({ models: edit(models, models[at] as Model) });
  };
  const fields = family.parameters
    .filter(({ only }) => only === null || only === taskOf(bench))
    .map((parameter) => ({
      parameter,
      ...parameterField(parameter, bench.offers.most_layers, (value) =>
        change((models, { name, parameters }) =>
          models.with(at, { name, parameters: { ...parameters, [parameter.name]: value } }),
        ),
      ),
    }));
  const action = (key: string, mark: IconName, edit: Parameters<typeof change>[0]) =>
    h(
      "button",
      {
        type: "button",
        class: "button quiet small",
        "data-key": key + at,
        onclick: () => change(edit),
      },
      icon(mark),
      t(key),
    );
  const models = modelsOf(bench);
  const element = h(
    "fieldset",
    { class: "model-settings" },
    h("legend", {}, labelOf(family, bench)),
    fields.length
      ? h("div", { class: "field-grid" }, ...fields.map((field) => field.element))
      : h("p", { class: "hint" }, t("lab.parameters.none")),
    h(
      "div",
      { class: "actions" },
      fields.length > 0 &&
        models.length < bench.offers.most_models &&
        action("lab.parameters.copy", "add", (all, model) => all.toSpliced(at + 1, 0, model)),
      models.filter(({ name }) => name === family.name).length > 1 &&
        action("lab.remove", "delete", (all) => all.toSpliced(at, 1)),
    ),
  );
  const show = ({ parameters }: Model) => {
    for (const { parameter, show } of fields) show(parameters[parameter.name] ?? parameter.default);
  };
  return { element, show };
}

export function modelSettings(bench: Bench): HTMLElement {
  const place = h("div");
  const rebuild = whenChanged();
  let blocks: ReturnType<typeof settingsOf>[] = [];
  bench.onChange(() => {
    const models = modelsOf(bench);
    rebuild([taskOf(bench), ...models.map(({ name }) => name)], () => {
      const familyOf = (model: Model) =>
        bench.offers.models.find(({ name }) => name === model.name);
      blocks = models.map((model, at) => settingsOf(bench, at, familyOf(model) as Family));
      refill(
        place,
        blocks.map(({ element }) => element),
      );
    });
    for (const [at, model] of models.entries()) blocks[at]?.show(model);
  });
  return place;
}
