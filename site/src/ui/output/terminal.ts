// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what a terminal obeys
const TOKENS = /\x1b\[[0-9;?]*[A-Za-z]|[\r\n\b]|[^\r\n\b\x1b]+/g;

/** Follows printed text as a terminal would: `\r` and `\b` move back, and colour codes vanish. */
export class Terminal {
  /** The last line, which later text may still overwrite. */
  line = "";
  #column = 0;

  /** Returns the lines that this text completed. */
  write(text: string): string {
    let completed = "";
    for (const [token] of text.matchAll(TOKENS)) {
      if (token === "\n") {
        completed += `${this.line}\n`;
        this.line = "";
        this.#column = 0;
      } else if (token === "\r") this.#column = 0;
      else if (token === "\b") this.#column = Math.max(0, this.#column - 1);
      else if (token === "\x1b[K") this.line = this.line.slice(0, this.#column);
      else if (!token.startsWith("\x1b")) {
        const end = this.#column + token.length;
        this.line = this.line.slice(0, this.#column) + token + this.line.slice(end);
        this.#column = end;
      }
    }
    return completed;
  }
}

/** What a terminal shows after printing `text`. */
export function asShown(text: string): string {
  const terminal = new Terminal();
  return terminal.write(text) + terminal.line;
}
