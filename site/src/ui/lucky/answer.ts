/** The answer with the lines that it names, and what can be taken away from it. */
import type { Remark, Results } from "../../protocol/lucky";
import { copyButton } from "../clipboard";
import { download, h } from "../dom";
import { icon } from "../icons";
import type { Ask } from "../lab/bench";
import { saveReport } from "../lab/exports";
import { t as labText } from "../lab/strings";
import { renderView } from "../output/view";
import type { Inquiry } from "./inquiry";
import { lineButton } from "./lines";

export function renderRemark(inquiry: Inquiry, { message, spot }: Remark): HTMLElement {
  const line = spot && lineButton(inquiry, spot);
  return h("div", { class: "note warning remark" }, h("p", {}, message), line);
}

function linesOf(inquiry: Inquiry, { spot, warnings }: Results): HTMLElement[] {
  return [lineButton(inquiry, spot), ...warnings.map((each) => renderRemark(inquiry, each))];
}

/** What is known before any other seed has run. */
export function renderFirst(inquiry: Inquiry, first: Results): HTMLElement {
  const sentence = h("p", { class: "sentence" }, first.answer.sentence);
  return h("div", { class: "view" }, sentence, ...linesOf(inquiry, first));
}

export function renderAnswer(inquiry: Inquiry, results: Results): HTMLElement {
  const view = renderView(results.answer);
  view.querySelector(".sentence")?.after(...linesOf(inquiry, results));
  return view;
}

export function renderExports(inquiry: Inquiry, { answer }: Results): HTMLElement {
  const { name, survey } = inquiry;
  const stem = name.replace(/\.\w+$/, "");
  const trouble = h("div", { role: "status" });
  const action = (key: string, make: (ask: Ask) => Promise<void>) =>
    h(
      "button",
      { type: "button", class: "button small", onclick: () => inquiry.export(make) },
      icon("download"),
      labText(key),
    );
  const saveRecord = async (ask: Ask) =>
    download(`${stem}-record.json`, await ask<Uint8Array<ArrayBuffer>>("record"));
  const sentence = copyButton(labText("lab.export.sentence"), () => answer.copy.text ?? "");
  sentence.classList.remove("quiet");
  return h(
    "section",
    { class: "card takeaway exports" },
    h("h3", { class: "kicker" }, labText("lab.export")),
    h(
      "div",
      { class: "actions" },
      sentence,
      action("lab.export.report", (ask) => saveReport(ask, name, stem, trouble)),
      Boolean(survey?.total) && action("lab.export.record", saveRecord),
    ),
    trouble,
  );
}
