/** Writes a Jupyter notebook (nbformat 4.5) that runs from top to bottom with nothing beside it. */
import { toBase64 } from "../base64";
import micropipStandIn from "./micropip_stand_in.py" with { type: "text" };
import type { NotebookCell } from "./read";
import unpackFiles from "./unpack_files.py" with { type: "text" };

export type NamedFile = { name: string; bytes: Uint8Array };

/** `mayRaise` lets "Run all" go on past a cell that is meant to fail, or is unfinished. */
export type OutgoingCell = NotebookCell & { mayRaise?: boolean };

export function writeNotebook(
  cells: OutgoingCell[],
  files: NamedFile[],
  comments: { files: string; micropip: string },
): string {
  const contents = Object.fromEntries(files.map(({ name, bytes }) => [name, toBase64(bytes)]));
  const setup: string[] = [];
  if (files.length) {
    // An object of strings in JSON is also a Python literal.
    const code = unpackFiles.replace("{}", () => JSON.stringify(contents, null, 4));
    setup.push(`# ${comments.files}\n${code}`);
  }
  if (cells.some(({ kind, source }) => kind === "code" && /^import micropip/m.test(source)))
    setup.push(`# ${comments.micropip}\n${micropipStandIn}`);

  const firstCode = cells.findIndex(({ kind }) => kind === "code");
  const all = cells
    .map((cell) => jupyterCell(cell, cell.mayRaise ? { tags: ["raises-exception"] } : {}))
    .toSpliced(
      Math.max(firstCode, 0),
      0,
      ...setup.map((source) =>
        jupyterCell({ kind: "code", source }, { jupyter: { source_hidden: true } }),
      ),
    );
  const notebook = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {
      kernelspec: { name: "python3", display_name: "Python 3", language: "python" },
      language_info: { name: "python" },
    },
    cells: all.map((cell, index) => ({ id: `cell-${index + 1}`, ...cell })),
  };
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

function jupyterCell({ kind, source }: NotebookCell, metadata: object): object {
  const lines = source.split(/(?<=\n)/);
  return kind === "code"
    ? { cell_type: "code", metadata, source: lines, execution_count: null, outputs: [] }
    : { cell_type: "markdown", metadata, source: lines };
}
