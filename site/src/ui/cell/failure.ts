import type { PythonError } from "../../protocol/messages";
import type { Obstacle, Outcome } from "../../runtime/python";
import { h } from "../dom";
import { cellStrings } from "./strings";

export type Failure = {
  /** The whole traceback or reason. */
  text: string;
  /** Short enough to be read aloud. */
  summary: string;
  element: HTMLElement;
};

export function remark(summary: string, tone: "warning" | "danger", detail = ""): Failure {
  const element = h(
    "div",
    { class: `note ${tone} failure` },
    h("p", {}, summary),
    detail && h("pre", { dir: "ltr" }, detail),
  );
  return { text: `${summary}\n${detail}`.trim(), summary, element };
}

function raised({ type, message, traceback }: PythonError, label: string): Failure {
  const summary = message ? `${type}: ${message}` : type;
  // The report ends with the error itself, which a beginner should read first.
  const report = traceback.trimEnd();
  const frames = report.endsWith(summary)
    ? report.slice(0, Math.max(0, report.lastIndexOf("\n", report.length - summary.length)))
    : report;
  const element = h(
    "div",
    { class: "note danger failure" },
    h("p", { class: "failure-message" }, h("strong", {}, type), " ", h("bdi", {}, message)),
    frames && h("pre", { dir: "ltr", tabindex: 0, role: "group", "aria-label": label }, frames),
  );
  return { text: traceback, summary, element };
}

export function explainObstacle({ cause }: Obstacle, language?: string): string {
  return cellStrings(language)(`failure.${cause}`);
}

/** Says why a job gave no value. A failed start or download gets a button that calls `retry`. */
export function describeFailure(
  outcome: Exclude<Outcome, { status: "done" }>,
  retry: () => void,
  language?: string,
): Failure {
  const t = cellStrings(language);
  switch (outcome.status) {
    case "error":
      return raised(outcome.error, t("output.traceback"));
    case "stopped":
      return remark(
        t(outcome.lostVariables ? "failure.stopped_lost" : "failure.stopped"),
        "warning",
      );
    case "crashed":
      return remark(t("failure.crashed"), "danger", outcome.detail);
    case "unavailable": {
      const failure = remark(explainObstacle(outcome, language), "danger", outcome.detail);
      failure.element.append(
        h("button", { type: "button", class: "button small", onclick: retry }, t("cell.retry")),
      );
      return failure;
    }
  }
}
