/** A .py file as cells, divided where Spyder, VS Code, Jupytext or Jupyter's export marks them. */
import { FileError } from "../file-error";
import { type Notebook, type NotebookCell, withinLimit } from "./read";

const MARKER = /^(?=# ?%%(?: |$)|# In\[[\d ]*\]:$)/m;
const BARE_MARKER = /^(# ?%% *|# In\[[\d ]*\]:)\n/;
const TEXT_MARKER = /^# ?%%.*\[(markdown|md)\].*\n?/;
const CODING = /^(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)/;

export function readScript(bytes: Uint8Array): Notebook {
  const parts = decoded(bytes).replace(/\r\n?/g, "\n").split(MARKER);
  const cells = parts.map(cellOf).filter(({ source }) => source);
  if (cells.length === 0) throw new FileError("no_cells");
  return { cells, files: [] };
}

function cellOf(part: string): NotebookCell {
  const isText = TEXT_MARKER.test(part);
  const source = isText
    ? part.replace(TEXT_MARKER, "").replace(/^# ?/gm, "")
    : part.replace(BARE_MARKER, "");
  return {
    kind: isText ? "text" : "code",
    source: withinLimit(source.replace(/^\n+/, "").trimEnd()),
  };
}

/** As Python reads it: UTF-8, unless one of the first two lines names another encoding. */
function decoded(bytes: Uint8Array): string {
  const named = new TextDecoder().decode(bytes.subarray(0, 1000)).match(CODING)?.[1] ?? "utf-8";
  const label = named.replace(/^cp932$/i, "shift_jis").replace(/^latin.1$/i, "latin1");
  try {
    const text = new TextDecoder(label.replace(/^utf.?8.*/i, "utf-8"), { fatal: true }).decode(
      bytes,
    );
    if (!text.includes("\0")) return text;
  } catch {
    // An encoding that the browser lacks, or bytes that do not fit it.
  }
  throw new FileError("not_script");
}
