/** Keeps a flood of output from freezing the page, while ordinary output leaves at once. */
import type { Output } from "../protocol/messages";

const MAX_CHARACTERS = 1_000_000;
const MAX_LINES = 20_000;
const MAX_DISPLAYS = 500;
/** The end of cut text is shown too: that is where results usually are. */
const TAIL_CHARACTERS = 4_000;
/** No timer fires while Python computes, so only writes past this many wait for the next one. */
const IMMEDIATE_WRITES = 1_000;
const BATCH_MS = 50;

type Text = Extract<Output, { kind: "stdout" | "stderr" }>;

export class OutputGate {
  /** Says that output was cut. */
  notice = "";
  private characters = 0;
  private lines = 0;
  private writes = 0;
  private displays = 0;
  private isCut = false;
  private tail = "";
  private waiting: Text | null = null;
  private lastSent = 0;

  constructor(private readonly send: (output: Output) => void) {}

  write(kind: Text["kind"], text: string): void {
    const room = this.lines < MAX_LINES ? MAX_CHARACTERS - this.characters : 0;
    const shown = firstLines(text.slice(0, room), MAX_LINES - this.lines);
    if (shown) {
      this.characters += shown.length;
      this.lines += shown.split("\n").length - 1;
      if (this.waiting?.kind !== kind) this.flush();
      this.waiting = { kind, text: (this.waiting?.text ?? "") + shown };
      const isDue = performance.now() - this.lastSent > BATCH_MS;
      if (this.writes++ < IMMEDIATE_WRITES || isDue) this.flush();
    }
    if (shown.length < text.length) {
      this.cut();
      this.tail += text.slice(shown.length);
      if (this.tail.length > 2 * TAIL_CHARACTERS) this.tail = this.tail.slice(-TAIL_CHARACTERS);
    }
  }

  emit(output: Output): void {
    this.flush();
    const addsElement = output.kind === "progress" ? output.spec : output.kind !== "event";
    if (addsElement) this.displays++;
    if (this.displays <= MAX_DISPLAYS || output.kind === "event") this.send(output);
    else this.cut();
  }

  close(): void {
    this.flush();
    if (this.tail) this.send({ kind: "stdout", text: this.tail });
  }

  flush(): void {
    if (!this.waiting) return;
    this.send(this.waiting);
    this.waiting = null;
    this.lastSent = performance.now();
  }

  private cut(): void {
    this.flush();
    if (!this.isCut) this.send({ kind: "notice", text: this.notice });
    this.isCut = true;
  }
}

function firstLines(text: string, count: number): string {
  return text.length <= count ? text : text.split("\n", count + 1).join("\n");
}
