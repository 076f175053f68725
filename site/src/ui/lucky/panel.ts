/** "Is my notebook lucky?": the answer first, then the places of chance, then the usual sections. */
import panelStyles from "../../../styles/lucky/panel.css";
import outputStyles from "../../../styles/output.css";
import { python } from "../../runtime/python";
import { StatusLine } from "../cell/status";
import { h } from "../dom";
import { icon } from "../icons";
import { renderSection } from "../lab/answer";
import { refill, whenChanged } from "../lab/fields";
import { t as labText } from "../lab/strings";
import { ProgressDisplay } from "../output/progress";
import { button } from "../workbook/elements";
import { renderAnswer, renderExports, renderFirst, renderRemark } from "./answer";
import { Inquiry, type Source } from "./inquiry";
import { settingsForm } from "./settings";
import { t } from "./strings";

export class Panel {
  readonly #name = h("bdi");
  readonly #heading = h("h2", { tabindex: -1 }, t("lucky.title"));
  readonly #body = h("div", { class: "stack" });
  readonly #element: HTMLElement;
  /** What had the keyboard before the panel opened. */
  #opener?: HTMLElement;
  #open?: { inquiry: Inquiry; draw(): void; run(): void; end(): void };

  /** `tools` stand beside the title. */
  constructor(place: HTMLElement, tools: HTMLElement[] = [], onClose = () => {}) {
    // The Lab's class names mean other things on a lesson's page, so they hold only in here.
    document.head.append(h("style", {}, `${outputStyles} .lucky{${panelStyles}}`));
    const close = () => {
      this.show();
      this.#element.hidden = true;
      python.rest();
      onClose();
      this.#opener?.focus();
    };
    this.#element = h(
      "section",
      { class: "lucky", "aria-label": t("lucky.title"), hidden: true },
      h(
        "header",
        {},
        h("div", {}, this.#heading, h("p", { class: "aside" }, this.#name)),
        h("div", { class: "actions" }, ...tools, button(t("lucky.close"), close, "quiet")),
      ),
      this.#body,
    );
    place.append(this.#element);
  }

  /** Runs the notebook. The same source keeps the user's choices, and a run that is under way. */
  ask(source: Source): void {
    if (this.#open?.inquiry.source !== source) {
      this.show();
      this.#open = inquiryView(source, this.#body, () => this.#comeIntoView());
    }
    this.#name.textContent = source.path;
    this.#open.run();
  }

  /** In place of an answer. */
  show(...content: Node[]): void {
    this.#open?.end();
    this.#open = undefined;
    this.#name.textContent = "";
    this.#body.replaceChildren(...content);
    if (content.length) this.#comeIntoView();
  }

  draw(): void {
    this.#open?.draw();
  }

  #comeIntoView(): void {
    if (this.#element.hidden) this.#opener = document.activeElement as HTMLElement;
    this.#element.hidden = false;
    this.#heading.focus({ preventScroll: true });
    this.#element.scrollIntoView({ block: "start" });
  }
}

function inquiryView(source: Source, body: HTMLElement, comeIntoView: () => void) {
  let live: ProgressDisplay | undefined;
  let hasEnded = false;
  const inquiry = new Inquiry(source, {
    change: draw,
    progress(progress) {
      live ??= new ProgressDisplay();
      if (!live.element.isConnected) dots.append(live.element);
      live.update(progress);
    },
  });
  const status = new StatusLine();
  const stop = h(
    "button",
    { type: "button", class: "button small", onclick: () => inquiry.stop() },
    icon("stop"),
    labText("lab.stop"),
  );
  const resume = button(labText("lab.continue"), run, "primary");
  const controls = h("div", { class: "controls" }, status.element, stop, resume);
  const caveat = h(
    "div",
    { class: "note warning caveat" },
    h("p", {}, t("lucky.outdated")),
    button(t("lucky.again"), run),
  );
  const trouble = h("div", { role: "alert" });
  const [answer, dots, more] = [h("div"), h("div"), h("div", { class: "stack" })];
  const main = h("div", { class: "card main" }, trouble, answer, controls, dots);
  const settings = settingsForm(inquiry, run);
  const spoken = h("p", { class: "visually-hidden", role: "status" });
  const [onActivity, onTrouble, onAnswer] = [whenChanged(), whenChanged(), whenChanged()];
  body.append(caveat, main, settings.element, more, spoken);

  function clearDots(): void {
    live?.remove();
    live = undefined;
  }

  function run(): void {
    if (!inquiry.task) clearDots();
    void inquiry.run();
    comeIntoView();
  }

  function draw(): void {
    if (hasEnded) return;
    const { task, survey, results, refusal, failure, wasStopped, isOutdated } = inquiry;
    const activity = task?.activity;
    const hadStop = document.activeElement === stop;
    body.dataset.activity = activity ?? "none";
    stop.hidden = !task;
    resume.hidden = !wasStopped;
    controls.hidden = !task && !wasStopped;
    if (hadStop && wasStopped) resume.focus();
    onActivity([activity, wasStopped], () => {
      if (activity) status.follow(t(`lucky.status.${activity}`));
      else status.say(wasStopped ? labText("lab.status.stopped") : "");
      if (!activity) live?.end();
    });
    onTrouble([refusal, failure], () => {
      const explained = failure?.cause.explain(failure.retry);
      const remark = refusal && renderRemark(inquiry, refusal);
      if (refusal?.lacks_file && source.fileAdder) remark?.append(source.fileAdder());
      refill(trouble, [remark, explained]);
      if (failure) trouble.scrollIntoView({ block: "nearest" });
    });
    onAnswer([survey, results], () => {
      spoken.textContent = results?.answer.sentence ?? "";
      refill(answer, [
        results ? renderAnswer(inquiry, results) : survey && renderFirst(inquiry, survey.first),
      ]);
      refill(
        more,
        results ? [renderExports(inquiry, results), ...results.sections.map(renderSection)] : [],
      );
      if (results) clearDots();
    });
    caveat.hidden = !(isOutdated && !task);
    body.classList.toggle("outdated", !caveat.hidden);
    settings.draw();
  }

  function end(): void {
    hasEnded = true;
    inquiry.stop();
    status.say("");
    clearDots();
  }

  return { inquiry, draw, run, end };
}
