/** The cells of a Jupyter notebook. Its stored outputs are left out: they were not computed here. */
import { FileError, parseJson } from "../file-error";
import { isRecord } from "../versions";

export type NotebookCell = { kind: "code" | "text"; source: string };

export const MAX_NOTEBOOK_MEGABYTES = 100;
export const MAX_CELL_CHARACTERS = 2_000_000;

/** IPython commands that only set Jupyter up, so code means the same without them. */
const SETUP_COMMAND =
  /^(?=%matplotlib\b|%config\b|%(?:re)?load_ext\b|%autoreload\b|%%time\b|[%!](?:pip3?|conda) )/gm;

/** Python writes these in a chart's output, though JSON has none. No string can end a line. */
const NOT_FINITE = /(?:NaN|-?Infinity)(?=,?\r?\n)/g;

export function readNotebook(text: string): NotebookCell[] {
  const notebook = parseJson(text.replace(NOT_FINITE, "null"), "not_notebook");
  if (!isRecord(notebook) || typeof notebook.nbformat !== "number")
    throw new FileError("not_notebook");
  if (notebook.nbformat !== 4)
    throw new FileError("notebook_version", { version: notebook.nbformat });
  if (!Array.isArray(notebook.cells)) throw new FileError("damaged");
  const language =
    at(notebook, "metadata", "kernelspec", "language") ??
    at(notebook, "metadata", "language_info", "name");
  if (typeof language === "string" && !/python/i.test(language))
    throw new FileError("not_python", { language });

  const cells = notebook.cells.map(readCell).filter(({ source }) => source.trim());
  if (cells.length === 0) throw new FileError("no_cells");
  return cells;
}

function readCell(cell: unknown): NotebookCell {
  const source = withinLimit(joined(at(cell, "source"))).replace(/\r\n?/g, "\n");
  switch (at(cell, "cell_type")) {
    case "code":
      return { kind: "code", source: source.replace(SETUP_COMMAND, "# ") };
    case "markdown":
      return { kind: "text", source: withAttachments(source, at(cell, "attachments")) };
    case "raw":
      return { kind: "text", source: source.replace(/^/gm, "    ") };
    default:
      throw new FileError("damaged");
  }
}

function withAttachments(source: string, attachments: unknown): string {
  let length = source.length;
  return source.replace(/attachment:([^\s)"']+)/g, (link, name: string) => {
    const bundle = at(attachments, name) ?? at(attachments, name.replaceAll("%20", " "));
    const [type, data] = Object.entries(isRecord(bundle) ? bundle : {})[0] ?? [];
    if (!type?.startsWith("image/")) return link;
    const address = `data:${type};base64,${joined(data).replace(/\s/g, "")}`;
    length += address.length;
    return length > MAX_CELL_CHARACTERS ? link : address;
  });
}

function withinLimit(source: string): string {
  if (source.length > MAX_CELL_CHARACTERS)
    throw new FileError("long_cell", { limit: MAX_CELL_CHARACTERS });
  return source;
}

/** The format allows text as one string or as a list of lines. */
function joined(text: unknown): string {
  const lines: unknown[] = Array.isArray(text) ? text : [text];
  if (lines.some((line) => typeof line !== "string")) throw new FileError("damaged");
  return lines.join("");
}

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), value);
}
