/** Where the split decides what a score means: both answers, and one click to choose. */
import type { Question, Setup } from "../../protocol/lab";
import { h } from "../dom";
import type { Bench } from "./bench";
import { refill, whenChanged } from "./fields";

export function answerButtons(
  { split, title, answers }: Question,
  choose: (changes: Partial<Setup>) => void,
): HTMLElement {
  const buttons = answers.map(({ label, chosen, changes }, at) =>
    h(
      "button",
      {
        type: "button",
        class: chosen ? "button small primary" : "button small",
        "aria-pressed": String(chosen),
        "data-key": `${split}-${at}`,
        onclick: () => chosen || choose(changes),
      },
      label,
    ),
  );
  return h("div", { class: "actions answers", role: "group", "aria-label": title }, ...buttons);
}

export function questionList(bench: Bench): HTMLElement {
  const list = h("div");
  const redraw = whenChanged();
  const card = (question: Question) =>
    h(
      "section",
      { class: "split-question" },
      h("h2", {}, question.title),
      h("p", {}, question.sentence),
      answerButtons(question, (changes) => bench.change(changes)),
    );
  bench.onChange(() =>
    redraw([bench.plan], () => refill(list, bench.plan?.questions.map(card) ?? [])),
  );
  return list;
}
