import type { Output, Progress } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import { h } from "../dom";
import type { Translate } from "../i18n";
import { ProgressDisplay } from "./progress";
import { type Clean, renderHtml, renderImage } from "./rich";
import { TextStream } from "./stream";
import { asShown } from "./terminal";
import { renderView } from "./view";

/** A loop of sweeps shows only its latest ones. */
const MOST_SWEEPS = 3;
/** Text that keeps switching between stdout and stderr ends up in one box for each. */
const MOST_STREAMS = 12;
const SPOKEN_CHARACTERS = 400;

/** Shows a job's outputs as they arrive, and keeps them as data. */
export class OutputArea {
  readonly element = h("div", { class: "output" });
  /** Neighbouring text is merged. Progress and events are left out. */
  outputs: Output[] = [];
  readonly #language?: string;
  readonly #t: Translate;
  readonly #sweeps = new Map<number, ProgressDisplay>();
  /** The boxes of text at the end of the area. */
  #streams: TextStream[] = [];
  #question?: HTMLElement;

  constructor(language?: string) {
    this.#language = language;
    this.#t = cellStrings(language);
  }

  get stdout(): string {
    return this.outputs.map((output) => (output.kind === "stdout" ? output.text : "")).join("");
  }

  /** What a screen reader should say: the results' sentences, or else the end of the text. */
  get summary(): string {
    const sentences = this.outputs.flatMap((each) =>
      each.kind === "view" ? each.view.sentence : [],
    );
    if (sentences.length > 0) return sentences.slice(-MOST_SWEEPS).join(" ");
    const words = this.outputs.map((output) => {
      if (output.kind === "image") return output.alt || this.#t("output.figure");
      if (output.kind === "html") return this.#t("output.html");
      return "text" in output ? asShown(output.text.slice(-SPOKEN_CHARACTERS)) : "";
    });
    return words.join(" ").slice(-SPOKEN_CHARACTERS).trim();
  }

  /** Whether the keyboard is in the field of an unanswered `input()`. */
  get isAsking(): boolean {
    return this.#question?.matches(":focus-within") ?? false;
  }

  add(output: Output, clean?: Clean): void {
    if (output.kind === "event") {
      if (output.name === "clear") this.clear();
      return;
    }
    if (output.kind === "progress") {
      this.#progress(output);
      return;
    }
    this.#record(output);
    switch (output.kind) {
      case "stdout":
      case "stderr":
        this.#print(output.kind, output.text);
        break;
      case "text":
        this.#print("value", `${output.text}\n`);
        break;
      case "html":
        this.element.append(renderHtml(output.html, this.#language, clean));
        break;
      case "image":
        this.element.append(renderImage(output, this.#language));
        break;
      case "view":
        this.#dropCompleteSweeps(0);
        this.element.append(renderView(output.view, this.#language));
        break;
      case "notice":
        this.element.append(h("p", { class: "note" }, output.text));
    }
  }

  /** Asks for one line, in place. */
  ask(prompt: string): Promise<string> {
    return new Promise((resolve) => {
      const field = h("input", {
        class: "field",
        dir: "auto",
        autocomplete: "off",
        autocapitalize: "off",
        "aria-label": prompt.trim() || this.#t("cell.answer"),
        // No <form>: a sandboxed frame may not submit one.
        onkeydown: (event: KeyboardEvent) => {
          if (event.key !== "Enter" || event.isComposing) return;
          event.preventDefault();
          send();
        },
      });
      const send = () => {
        this.#question?.remove();
        this.#print("stdout", `${prompt}${field.value}\n`);
        resolve(field.value);
      };
      this.#question = h(
        "div",
        { class: "question actions" },
        h("label", {}, h("bdi", {}, prompt), field),
        h("button", { type: "button", class: "button small", onclick: send }, this.#t("cell.send")),
      );
      this.element.append(this.#question);
      field.focus();
    });
  }

  /** The job is over. `ending` says why, if it failed. */
  finish(ending?: HTMLElement): void {
    this.#question?.remove();
    for (const sweep of this.#sweeps.values()) sweep.end();
    if (ending) this.element.append(ending);
  }

  clear(): void {
    for (const sweep of this.#sweeps.values()) sweep.remove();
    this.#sweeps.clear();
    this.outputs = [];
    this.element.replaceChildren();
  }

  #record(output: Output): void {
    const last = this.outputs.at(-1);
    const isStream = output.kind === "stdout" || output.kind === "stderr";
    if (isStream && last?.kind === output.kind) last.text += output.text;
    else this.outputs.push({ ...output });
  }

  #print(kind: string, text: string): void {
    if (this.#streams.at(-1)?.element !== this.element.lastChild) this.#streams = [];
    const open = this.#streams.length < MOST_STREAMS ? this.#streams.slice(-1) : this.#streams;
    let stream = open.findLast((each) => each.kind === kind);
    if (!stream) {
      stream = new TextStream(kind, this.#t("output.text"));
      this.#streams.push(stream);
      this.element.append(stream.element);
    }
    stream.write(text);
  }

  #progress(progress: Progress): void {
    let sweep = this.#sweeps.get(progress.id);
    if (!sweep) {
      this.#dropCompleteSweeps(MOST_SWEEPS - 1);
      sweep = new ProgressDisplay(this.#language);
      this.#sweeps.set(progress.id, sweep);
      this.element.append(sweep.element);
    }
    sweep.update(progress);
  }

  #dropCompleteSweeps(keep: number): void {
    for (const [id, sweep] of this.#sweeps) {
      if (this.#sweeps.size <= keep || !sweep.complete) continue;
      sweep.remove();
      this.#sweeps.delete(id);
    }
  }
}
