/** The open table: its preview and what was done to it, with the rest on request. */
import { h } from "../dom";
import type { Bench } from "./bench";
import { ColumnList } from "./columns";
import { refill, whenChanged } from "./fields";
import { renderPreview } from "./preview";
import { questionList } from "./questions";
import { ReadingForm } from "./reading";
import { RemarkList } from "./remarks";
import { t } from "./strings";

export function tableCard(bench: Bench): HTMLElement {
  const problem = h("div", { role: "alert" });
  const caution = h("p", { class: "note warning", hidden: true });
  const preview = h("div");
  const credit = h("p", { class: "aside" });
  const columns = new ColumnList(bench);
  const reading = new ReadingForm(bench);
  const remarks = new RemarkList(bench, ({ option, column }) => {
    if (option === "text" || option === "numbers") columns.revealKindOf(column ?? "");
    else if (option) reading.reveal(option);
  });
  const [redrawProblem, redrawPreview] = [whenChanged(), whenChanged()];
  const facts = h(
    "div",
    { class: "table-facts" },
    caution,
    preview,
    credit,
    questionList(bench),
    remarks.element,
    columns.element,
  );
  const card = h("fieldset", { class: "card table-card" }, problem, facts, reading.element);

  bench.onChange(() => {
    const { table, plan, shown, task } = bench;
    const failure = bench.failure?.of === "table" ? bench.failure.cause : undefined;
    card.hidden = !table && !failure;
    card.disabled = task !== undefined;
    facts.hidden = !table || failure !== undefined;
    reading.element.hidden = !bench.source.bytes;
    caution.textContent = table?.caution ?? "";
    caution.hidden = !table?.caution;
    redrawProblem([failure], () => {
      refill(problem, [failure?.explain(() => bench.check())]);
      reading.element.open ||= failure?.outcome.status === "error";
    });
    redrawPreview([table, plan, shown.target], () => {
      const left = preview.firstElementChild?.scrollLeft;
      refill(preview, table ? renderPreview(table, bench) : []);
      if (left) preview.firstElementChild?.scrollTo({ left });
      credit.textContent = table?.credit ? t("lab.credit", { credit: table.credit }) : "";
    });
    for (const part of [remarks, columns, reading]) part.update();
  });
  return card;
}
