/** What Python has to say about the table, each sentence with the button that changes it. */
import type { Fix, Remark } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { toggled } from "./choices";
import { refill, uniqueId, whenChanged } from "./fields";
import { ANSWERS } from "./reading";
import { t } from "./strings";

const SHOWN_AT_FIRST = 6;

type Action = { key: string; label: string; onclick(): void };

function item(message: string, tone: string, actions: Action[] = []): HTMLElement {
  const id = uniqueId();
  const buttons = actions.map(({ key, label, onclick }) =>
    h(
      "button",
      { type: "button", class: "button small", "aria-describedby": id, "data-key": key, onclick },
      label,
    ),
  );
  return h(
    "li",
    { class: tone },
    h("p", { id }, message),
    h("div", { class: "actions" }, ...buttons),
  );
}

export class RemarkList {
  readonly #list = h("ul");
  readonly element = h("section", { class: "remarks" }, h("h2", {}, t("lab.prepared")), this.#list);
  readonly #redraw = whenChanged();
  #showsAll = false;

  /** `revealOption` leads to the control that a remark speaks of. */
  constructor(
    private readonly bench: Bench,
    private readonly revealOption: (remark: Remark) => void,
  ) {}

  update(): void {
    const { table, plan, failure } = this.bench;
    this.#redraw([table, plan, failure, this.#showsAll], () => {
      const all = table ? [...table.ambiguities, ...table.remarks] : [];
      const remarks = (level: Remark["level"]) =>
        all.filter((each) => each.level === level).map((each) => this.#remark(each));
      const items = [
        ...remarks("question"),
        ...remarks("warning"),
        ...(plan?.fixes.map((fix) => this.#fix(fix)) ?? []),
        ...(plan?.notes.map((note) => item(note, "")) ?? []),
        ...remarks("note"),
      ];
      const count = this.#showsAll ? 0 : items.length - SHOWN_AT_FIRST;
      refill(
        this.#list,
        count > 1 ? [...items.slice(0, SHOWN_AT_FIRST), this.#more(count)] : items,
      );
      this.element.hidden = items.length === 0;
    });
  }

  #more(count: number): HTMLElement {
    const onclick = () => {
      this.#showsAll = true;
      this.update();
    };
    const label = t("lab.more_remarks", { count });
    const more = h("button", { type: "button", class: "button quiet small", onclick }, label);
    return h("li", { class: "more" }, more);
  }

  #remark(remark: Remark): HTMLElement {
    const { bench } = this;
    const { option, level, message } = remark;
    const tone = level === "note" ? "" : level;
    if (!option) return item(message, tone);
    const answers = ANSWERS[option]?.map(({ name, label }) => ({
      key: name,
      label,
      onclick: () => bench.change({ reading: { ...bench.shown.reading, [option]: name } }),
    }));
    const change = {
      key: message,
      label: t("lab.change"),
      onclick: () => this.revealOption(remark),
    };
    return item(message, tone, answers ?? [change]);
  }

  #fix({ id, message, undoable }: Fix): HTMLElement {
    const { bench } = this;
    // Not the plan's word for it: an undo that Python refuses leaves the earlier plan in place.
    const applied = !undoable || !bench.shown.undo.includes(id);
    const onclick = () => bench.change({ undo: toggled(bench.shown.undo, id, applied) });
    const label = t(applied ? "lab.fix.undo" : "lab.fix.redo");
    return item(
      message,
      applied ? "fixed" : "warning",
      undoable ? [{ key: id, label, onclick }] : [],
    );
  }
}
