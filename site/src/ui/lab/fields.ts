/** Labelled controls that are built once and then told what to show, so that focus stays put. */
import { h } from "../dom";
import { typedNumbers } from "../workbook/typed-answer";
import { t } from "./strings";

export type Range = { low: number; high: number; whole?: boolean; percent?: boolean };

let ids = 0;
export const uniqueId = (): string => `lab-${++ids}`;

/** Runs `draw` only if one of `inputs` is not what it was the last time. */
export function whenChanged(): (inputs: unknown[], draw: () => void) => void {
  let last: unknown[] | undefined;
  return (inputs, draw) => {
    if (last?.length === inputs.length && inputs.every((each, at) => each === last?.[at])) return;
    last = inputs;
    draw();
  };
}

/** Replaces children. If one had the focus, its successor with the same `data-key` takes it. */
export function refill(parent: HTMLElement, children: (Node | false | undefined)[]): void {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...children.filter((child) => child instanceof Node));
  if (!(focused instanceof HTMLElement)) return;
  const keyed = [...parent.querySelectorAll<HTMLElement>("[data-key]")];
  const successor = keyed.find(({ dataset }) => dataset.key === focused.dataset.key);
  if (!successor) parent.tabIndex = -1;
  (successor ?? parent).focus({ preventScroll: true });
}

export function fold(title: string, ...content: Node[]): HTMLDetailsElement {
  return h("details", { class: "fold" }, h("summary", {}, title), ...content);
}

/** Brings a control into view, out of whatever folds hide it. */
export function reveal(control: HTMLElement): void {
  control.closest("details")?.toggleAttribute("open", true);
  control.focus();
}

class Field<Control extends HTMLElement> {
  readonly label: HTMLLabelElement;
  readonly element: HTMLElement;
  protected readonly hint = h("p", { class: "hint", id: uniqueId() });

  constructor(
    label: string,
    readonly control: Control,
    hint = "",
  ) {
    control.id = uniqueId();
    control.setAttribute("aria-describedby", this.hint.id);
    this.hint.textContent = hint;
    this.label = h("label", { for: control.id }, label);
    this.element = h("div", { class: "labelled" }, this.label, control, this.hint);
  }
}

/** An option whose name is null stands for "none" or "automatic". */
export type Option = { name: string | null; label: string };

export class SelectField extends Field<HTMLSelectElement> {
  #options: Option[] = [];

  constructor(label: string, choose: (name: string | null) => void) {
    const onchange = () => choose(this.#options[this.control.selectedIndex]?.name ?? null);
    super(label, h("select", { class: "field", onchange }));
  }

  /** A value that is not on offer, such as a link's unknown column, is shown all the same. */
  show(offered: Option[], value: string | null): void {
    const isOffered = offered.some(({ name }) => name === value);
    const stray = { name: value, label: value ?? t("lab.reading.automatic") };
    const options = isOffered ? offered : [stray, ...offered];
    if (JSON.stringify(options) !== JSON.stringify(this.#options))
      this.control.replaceChildren(...options.map(({ label }) => h("option", {}, label)));
    this.#options = options;
    this.control.selectedIndex = options.findIndex(({ name }) => name === value);
  }
}

type Typing<T> = {
  /** Undefined for text that cannot be used, which `complaint` then explains. */
  parse(text: string): T | undefined;
  complaint?: string;
  hint?: string;
  inputmode?: string;
};

export class TextField<T> extends Field<HTMLInputElement> {
  #shown = "";

  constructor(label: string, typing: Typing<T>, choose: (value: T) => void) {
    const { parse, complaint = "", hint = "", inputmode } = typing;
    super(label, h("input", { class: "field", dir: "ltr", autocomplete: "off", inputmode }), hint);
    this.control.onchange = () => {
      const value = parse(this.control.value.trim());
      this.control.ariaInvalid = value === undefined ? "true" : null;
      this.hint.textContent = value === undefined ? complaint : hint;
      if (value === undefined) return;
      this.#shown = this.control.value;
      choose(value);
    };
  }

  /** What is being typed, or was refused, is left alone. */
  show(text: string, placeholder = ""): void {
    if (this.control.value === this.#shown) this.control.value = text;
    if (this.control.value === text) this.#shown = text;
    this.control.placeholder = placeholder;
  }
}

/** Not `type="number"`: browsers disagree about Persian digits and decimal commas in it. */
export function parseNumber(typed: string, range: Range): number | undefined {
  const { low, high, whole, percent } = range;
  const text = percent ? typed.replace(/[%٪％]/, "") : typed;
  // In Turkish 1.000 is a thousand, so a count with a point in it is never taken for 1.
  const [value] = whole && text.includes(".") ? [] : typedNumbers(text);
  const fits = value !== undefined && value >= low && value <= high;
  return fits && (!whole || Number.isInteger(value)) ? value : undefined;
}

/** An `optional` one gives null when it is emptied. */
export function numberField<Optional extends boolean = false>(
  label: string,
  options: Range & { optional?: Optional; hint?: string },
  choose: (value: Optional extends true ? number | null : number) => void,
): TextField<never> {
  const { low, high, whole, optional, hint } = options;
  const typing = {
    parse: (text: string) => (optional && !text ? null : parseNumber(text, options)) as never,
    complaint: t(whole ? "lab.invalid.integer" : "lab.invalid.number", { low, high }),
    inputmode: whole ? "numeric" : "decimal",
    hint,
  };
  return new TextField(label, typing, choose);
}
