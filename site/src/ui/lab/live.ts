/** A run as it happens: each model's progress, time left and dots. */
import type { Progress } from "../../protocol/messages";
import { h } from "../dom";
import { ProgressDisplay } from "../output/progress";

const card = (name: string) => h("div", { class: "card" }, h("h3", { class: "kicker" }, name));

export class LiveRuns {
  readonly element = h("div", { class: "live" });
  readonly #displays = new Map<number, ProgressDisplay>();

  /** Models run in turn, so the next new sweep is that of the next of `names`. */
  update(progress: Progress, names: string[]): void {
    let display = this.#displays.get(progress.id);
    if (!display) {
      if (this.#displays.size === 0) this.element.replaceChildren(...names.map(card));
      display = new ProgressDisplay();
      (this.element.children[this.#displays.size] ?? this.element).append(display.element);
      this.#displays.set(progress.id, display);
    }
    display.update(progress);
  }

  end(): void {
    for (const display of this.#displays.values()) display.end();
  }

  clear(): void {
    for (const display of this.#displays.values()) display.remove();
    this.#displays.clear();
    this.element.replaceChildren();
  }
}
