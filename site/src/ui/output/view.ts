import type { View } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import { copyButton } from "../clipboard";
import { h } from "../dom";
import { icon } from "../icons";
import { renderChart } from "./chart";
import { disclosure, renderTable } from "./table";

/** A result: its sentence first, then its charts, with its tables on request. */
export function renderView(view: View, language?: string): HTMLElement {
  const t = cellStrings(language);
  const { text = view.sentence, markdown, latex } = view.copy;
  const copyAs = (format: string, content?: string) =>
    content &&
    copyButton(format, () => content, { language, title: t("view.copy_as", { format }) });
  const tables = () => view.tables.map((table) => renderTable(table, language));
  const hasCharts = view.charts.length > 0;
  const [detailsButton, details] =
    hasCharts && view.tables.length > 0
      ? disclosure([icon("table"), t("view.details")], tables)
      : [];

  return h(
    "div",
    { class: "view" },
    h("p", { class: "sentence" }, view.sentence),
    ...(hasCharts
      ? [h("div", { class: "charts" }, ...view.charts.map((chart) => renderChart(chart, language)))]
      : tables()),
    view.notes.length > 0 &&
      h("ul", { class: "aside" }, ...view.notes.map((note) => h("li", {}, note))),
    h(
      "div",
      { class: "actions view-actions" },
      detailsButton,
      copyButton(t("view.copy"), () => text, { language }),
      copyAs("Markdown", markdown),
      copyAs("LaTeX", latex),
    ),
    details,
  );
}
