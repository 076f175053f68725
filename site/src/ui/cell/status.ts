import { python } from "../../runtime/python";
import { h } from "../dom";
import type { Translate } from "../i18n";
import { cellStrings } from "./strings";

const MEGABYTE = 1e6;

/** One line that says what a job is waiting for or doing. */
export class StatusLine {
  readonly #text = h("span", { role: "status" });
  // Outside the live region: a screen reader should not read out every megabyte.
  readonly #amount = h("span", { class: "status-amount" });
  readonly #bar = h("progress", { hidden: true });
  readonly element = h("div", { class: "status" }, this.#text, this.#amount, this.#bar);
  readonly #t: Translate;
  #unsubscribe?: () => void;

  constructor(language?: string) {
    this.#t = cellStrings(language);
    this.#bar.ariaLabel = this.#t("status.downloading");
  }

  /** Shows fixed words. `busy` adds the mark of work in progress. */
  say(text: string, busy = false): void {
    this.#unsubscribe?.();
    this.#show(text, busy);
  }

  /** Shows Python's start and package loads as they happen, and `whenReady` between them. */
  follow(whenReady: string): void {
    this.#unsubscribe?.();
    const update = () => this.#showPython(whenReady);
    this.#unsubscribe = python.onStatus(update);
    update();
  }

  #showPython(whenReady: string): void {
    const { status } = python;
    if (status.state === "ready") this.#show(whenReady, true);
    else if (status.state === "loading")
      this.#show(this.#t("status.loading", { name: status.packageName }), true);
    else if (status.state === "downloading") {
      const { loadedBytes, totalBytes } = status;
      const amount = this.#t("status.megabytes", {
        loaded: (loadedBytes / MEGABYTE).toFixed(1),
        total: (totalBytes / MEGABYTE).toFixed(1),
      });
      this.#show(this.#t("status.downloading"), true, amount);
      this.#bar.value = loadedBytes / Math.max(totalBytes, 1);
    } else this.#show(this.#t("status.starting"), true);
  }

  #show(text: string, busy: boolean, amount = ""): void {
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#amount.textContent = amount;
    this.#bar.hidden = !amount;
    this.element.classList.toggle("busy", busy);
  }
}
