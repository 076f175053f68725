/** What was decided in reading the file, each decision in a field that overrides it. */
import type { Named, ReadOptions } from "../../protocol/lab";
import { h } from "../dom";
import { button } from "../workbook/elements";
import type { Bench } from "./bench";
import { fold, numberField, reveal, SelectField, TextField } from "./fields";
import { t } from "./strings";

type Option = keyof ReadOptions;
const CHOICES = ["sheet", "encoding", "separator", "decimal", "dates"] as const;
const ROWS = ["header_row", "footer_rows"] as const;
const MOST_ROWS = 1_000_000;

/** The answers to the questions that a file can raise. */
export const ANSWERS: Partial<Record<Option, Named[]>> = {
  decimal: [
    { name: ".", label: t("lab.reading.point") },
    { name: ",", label: t("lab.reading.comma") },
  ],
  dates: ["day-first", "month-first"].map((name) => ({ name, label: t(`lab.reading.${name}`) })),
};

const asNamed = (name: string): Named => ({ name, label: name });

export class ReadingForm {
  readonly element: HTMLDetailsElement;
  readonly #selects = new Map<(typeof CHOICES)[number], SelectField>();
  readonly #texts = new Map<(typeof ROWS)[number] | "missing", TextField<never>>();

  constructor(private readonly bench: Bench) {
    const labels = bench.offers.reading_labels;
    const choose = (option: Option) => (value: unknown) =>
      bench.change({ reading: { ...bench.shown.reading, [option]: value ?? undefined } });
    for (const name of CHOICES)
      this.#selects.set(name, new SelectField(labels[name], choose(name)));
    for (const name of ROWS) {
      const hint = name === "header_row" ? t("lab.reading.header_row") : "";
      const options = { low: 0, high: MOST_ROWS, whole: true, optional: true, hint };
      this.#texts.set(name, numberField(labels[name], options, choose(name)));
    }
    const parse = (text: string) =>
      text.split(/[,،、，]/).flatMap((mark) => mark.trim() || []) as never;
    const typing = { parse, hint: t("lab.reading.missing") };
    const missing = new TextField(labels.missing, typing, choose("missing"));
    missing.element.classList.add("wide");
    this.#texts.set("missing", missing);

    const fields = [...this.#selects, ...this.#texts].map(([name, field]) => {
      // Python's sentences, and the command line, call an option by this name.
      field.label.append(" ", h("code", {}, name));
      return field.element;
    });
    const reset = () => bench.change({ reading: {} });
    this.element = fold(
      t("lab.reading"),
      h("div", { class: "field-grid" }, ...fields),
      button(t("lab.reading.reset"), reset),
    );
  }

  update(): void {
    const { table, offers, shown } = this.bench;
    const [given, found] = [shown.reading, table?.decisions ?? {}];
    const sheets = table?.sheets ?? [];
    const offered: Partial<Record<Option, Named[]>> = {
      ...ANSWERS,
      sheet: sheets.map(asNamed),
      encoding: sheets.length ? [] : offers.encodings.map(asNamed),
      separator: sheets.length ? [] : offers.separators,
    };
    for (const [name, field] of this.#selects) {
      const options = offered[name] ?? [];
      const decided = given[name] === undefined ? found[name] : undefined;
      const value = options.find((option) => option.name === decided)?.label ?? decided;
      const label = value ? t("lab.reading.found", { value }) : t("lab.reading.automatic");
      field.show([{ name: null, label }, ...options], given[name] ?? null);
      field.element.hidden = options.length === 0 && given[name] === undefined;
    }
    for (const name of ROWS) {
      const value = given[name] === undefined && table ? (found[name] ?? 0) : undefined;
      const automatic =
        value === undefined ? t("lab.reading.automatic") : t("lab.reading.found", { value });
      this.#texts.get(name)?.show(String(given[name] ?? ""), automatic);
    }
    this.#texts.get("missing")?.show((given.missing ?? found.missing ?? []).join(", "));
  }

  reveal(option: Option): void {
    const field = this.#selects.get(option as never) ?? this.#texts.get(option as never);
    if (field) reveal(field.control);
  }
}
