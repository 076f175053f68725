/** A Jupyter notebook's cells, with their stored outputs, and its files. */
import { FileError, parseJson } from "../file-error";
import { isRecord } from "../versions";
import { OutputReader, type Result } from "./outputs";
import { filesInSetupCell } from "./setup-cells";
import type { NamedFile } from "./write";

export type NotebookCell = { kind: "code" | "text"; source: string; result?: Result };

export type Notebook = { cells: NotebookCell[]; files: NamedFile[] };

/** Room for all of a workbook's data files, which grow by a third inside a notebook. */
export const MAX_NOTEBOOK_MEGABYTES = 300;
export const MAX_CELL_CHARACTERS = 2_000_000;

/** Python writes these in a chart's output, though JSON has none. No string can end a line. */
const NOT_FINITE = /(?:NaN|-?Infinity)(?=,?\r?\n)/g;

export function readNotebook(text: string): Notebook {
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

  const cells: NotebookCell[] = [];
  const packed: NamedFile[][] = [];
  // A picture may be shown many times, and each time is a copy.
  const room = { forPictures: text.length + MAX_CELL_CHARACTERS };
  const outputs = new OutputReader();
  for (const cell of notebook.cells) {
    const source = joined(at(cell, "source")).replace(/\r\n?/g, "\n");
    const files = at(cell, "cell_type") === "code" && filesInSetupCell(source);
    const result = at(cell, "cell_type") === "code" && outputs.read(at(cell, "outputs"));
    if (files) packed.push(files);
    else cells.push({ ...readCell(cell, withinLimit(source), room), ...(result && { result }) });
  }
  const found = { cells: cells.filter(({ source }) => source.trim()), files: packed.flat() };
  if (found.cells.length + found.files.length === 0) throw new FileError("no_cells");
  return found;
}

type Room = { forPictures: number };

function readCell(cell: unknown, source: string, room: Room): NotebookCell {
  switch (at(cell, "cell_type")) {
    case "code":
      return { kind: "code", source };
    case "markdown":
      return { kind: "text", source: withAttachments(source, at(cell, "attachments"), room) };
    case "raw":
      return { kind: "text", source: withinLimit(source.replace(/^/gm, "    ")) };
    default:
      throw new FileError("damaged");
  }
}

function withAttachments(source: string, attachments: unknown, room: Room): string {
  const bundles = Object.entries(isRecord(attachments) ? attachments : {});
  const addresses = new Map(bundles.map(([name, bundle]) => [name, pictureAddress(bundle)]));
  let roomInCell = MAX_CELL_CHARACTERS - source.length;
  return source.replace(/attachment:([^\s)"']+)/g, (link, name: string) => {
    const address = addresses.get(name) ?? addresses.get(name.replaceAll("%20", " "));
    if (!address || address.length > Math.min(roomInCell, room.forPictures)) return link;
    roomInCell -= address.length;
    room.forPictures -= address.length;
    return address;
  });
}

function pictureAddress(bundle: unknown): string | undefined {
  const [type, data] = Object.entries(isRecord(bundle) ? bundle : {})[0] ?? [];
  if (!type?.startsWith("image/")) return undefined;
  return `data:${type};base64,${joined(data).replace(/\s/g, "")}`;
}

export function withinLimit(source: string): string {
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
