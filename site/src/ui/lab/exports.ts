/** One click for each thing that can be taken away from a result. */
import type { Chart } from "../../protocol/messages";
import { copyButton } from "../clipboard";
import { download, h } from "../dom";
import { type IconName, icon } from "../icons";
import { chartSvg } from "../output/chart";
import { drawOrExplain } from "../output/deferred";
import { type Handover, openInScratch } from "../scratch/handover";
import { Messages } from "../workbook/elements";
import { type Answer, type Ask, type Bench, modelsWithResults } from "./bench";
import { uniqueId } from "./fields";
import { t } from "./strings";

/** The page draws the charts, and Python writes the report around them. */
export async function saveReport(ask: Ask, name: string, stem: string, trouble: HTMLElement) {
  const specs = await ask<Chart["spec"][]>("report_charts");
  const drawings: string[] = [];
  await drawOrExplain(trouble, async () => {
    for (const spec of specs) drawings.push(await chartSvg(spec));
  });
  if (drawings.length < specs.length) return;
  download(`${stem}-report.html`, await ask<string>("report", { name, drawings }), "text/html");
}

export function exportButtons(bench: Bench, answer: Answer): HTMLElement {
  const { name, bytes } = bench.source;
  const { setup, tags } = answer.plan;
  const messages = new Messages();
  const stem = bytes ? name.replace(/\.\w+$/, "") : name;

  const report = (ask: Ask) => saveReport(ask, name, stem, messages.element);

  const file =
    (call: string, saveAs: string, args = {}) =>
    async (ask: Ask) =>
      download(saveAs, await ask<Uint8Array<ArrayBuffer>>(call, args));

  // The tab opens at once, while the click still allows it, and waits there for the code.
  async function python(ask: Ask): Promise<void> {
    const code = ask<string>("python", { name });
    const files = bytes ? [{ name, bytes }] : [];
    const handover = new Promise<Handover>((resolve) => {
      code.then((code) => resolve({ code, files })).catch(() => {});
    });
    const isOpen = openInScratch(handover);
    const text = await code;
    if (isOpen) return;
    download(`${stem}.py`, text, "text/x-python");
    messages.show("warning", t("lab.export.blocked"));
  }

  const action = (key: string, make: (ask: Ask) => Promise<void>, mark: IconName = "download") =>
    h(
      "button",
      { type: "button", class: "button small", onclick: () => bench.export(make) },
      icon(mark),
      t(key),
    );
  const sentence = copyButton(t("lab.export.sentence"), () => answer.results.sentence);
  sentence.classList.remove("quiet");
  const ofModel = ({ name: title, model }: { name: string; model: number }) => {
    const fileStem = `${stem}-${tags[model]}`;
    const caption = h("span", { id: uniqueId(), hidden: tags.length === 1 }, title);
    return h(
      "div",
      { class: "actions", role: "group", "aria-labelledby": caption.id },
      caption,
      action("lab.export.record", file("record", `${fileStem}-record.json`, { model })),
      setup.target === null
        ? action("lab.export.clusters", file("clusters_csv", `${fileStem}-clusters.csv`, { model }))
        : action("lab.export.model", file("model_file", `${fileStem}.skops`, { model })),
    );
  };
  return h(
    "div",
    { class: "exports" },
    h(
      "div",
      { class: "actions" },
      sentence,
      action("lab.export.report", report),
      action("lab.export.runs", file("runs_csv", `${stem}-runs.csv`)),
      action("lab.export.python", python, "code"),
    ),
    ...modelsWithResults(answer).map(ofModel),
    messages.element,
  );
}
