/** A cell's outputs as Jupyter stores them. */
import type { Output, PythonError } from "../../protocol/messages";
import { isRecord } from "../versions";

export type Result = { outputs: Output[]; error: PythonError | null };

/** Of a whole notebook, all of which is drawn when it opens. */
const MAX_OUTPUTS = 5000;
const MAX_CHARACTERS = 2_000_000;
const MAX_OUTPUT_CHARACTERS = 100_000;
/** Not SVG: a few lines of it can take minutes to paint. */
const PICTURES = ["image/png", "image/jpeg"] as const;
// biome-ignore lint/suspicious/noControlCharactersInRegex: IPython colours its tracebacks
const COLOUR = /\x1b\[[\d;]*m/g;

/** A damaged output is passed over: it must not keep the notebook's code shut. */
function textOf(value: unknown): string {
  return [value]
    .flat()
    .filter((line) => typeof line === "string")
    .join("");
}

/** Reads one notebook's outputs as text, pictures and markup. Scripts and widgets are left out. */
export class OutputReader {
  #outputsLeft = MAX_OUTPUTS;
  #charactersLeft = MAX_CHARACTERS;

  read(stored: unknown): Result | undefined {
    const all = (Array.isArray(stored) ? stored : []).filter(isRecord);
    const shown = all.slice(0, this.#outputsLeft);
    this.#outputsLeft -= shown.length;
    const outputs = shown.flatMap((output) => this.#output(output) ?? []);
    if (shown.length < all.length) outputs.push({ kind: "text", text: "…" });
    const failure = shown.find(({ output_type }) => output_type === "error");
    const error = failure ? this.#error(failure) : null;
    return outputs.length || error ? { outputs, error } : undefined;
  }

  #output({ output_type, name, text, data }: Record<string, unknown>): Output | undefined {
    if (output_type === "stream")
      return { kind: name === "stderr" ? name : "stdout", text: this.#cut(textOf(text)) };
    if (!isRecord(data)) return undefined;
    const [plain, html] = [textOf(data["text/plain"]), textOf(data["text/html"])];
    // Such as "<Figure size 640x480>".
    const isPlaceholder = plain === "" || plain.startsWith("<");
    const mime = PICTURES.find((type) => data[type]);
    if (mime) {
      const alt = isPlaceholder ? "" : this.#cut(plain);
      return { kind: "image", mime, data: textOf(data[mime]).replace(/[^\w+/=]/g, ""), alt };
    }
    // Other markup, such as a model's diagram, is less clear than its text once it has no styles.
    if (html && (isPlaceholder || html.includes('class="dataframe"')))
      return { kind: "html", html };
    return plain ? { kind: "text", text: this.#cut(plain) } : undefined;
  }

  #error({ ename, evalue, traceback }: Record<string, unknown>): PythonError {
    const lines = [traceback].flat().map(textOf);
    return {
      type: this.#cut(textOf(ename)),
      message: this.#cut(textOf(evalue)),
      traceback: this.#cut(lines.join("\n").replace(COLOUR, "")),
      line: null,
    };
  }

  #cut(text: string): string {
    const length = Math.min(text.length, MAX_OUTPUT_CHARACTERS, this.#charactersLeft);
    this.#charactersLeft -= length;
    return length < text.length ? `${text.slice(0, length).toWellFormed()}…\n` : text;
  }
}

/** A result's charts are not among them: they come as pictures of their own. */
export function jupyterOutputs({ outputs, error }: Result): object[] {
  const all = outputs.flatMap((output) => jupyterOutput(output) ?? []);
  if (!error) return all;
  const { type: ename, message: evalue, traceback } = error;
  return [...all, { output_type: "error", ename, evalue, traceback: traceback.split("\n") }];
}

function jupyterOutput(output: Output): object | undefined {
  const display = (data: object) => ({ output_type: "display_data", metadata: {}, data });
  switch (output.kind) {
    case "stdout":
    case "stderr":
      return { output_type: "stream", name: output.kind, text: output.text };
    case "text":
    case "notice":
      return display({ "text/plain": output.text });
    case "html":
      return display({ "text/html": output.html });
    case "image":
      return display({ [output.mime]: output.data, "text/plain": output.alt });
    case "view": {
      const { sentence, notes, copy } = output.view;
      const text = [sentence, ...notes].join("\n");
      return display({ "text/plain": text, "text/markdown": copy.markdown });
    }
    default:
      return undefined;
  }
}
