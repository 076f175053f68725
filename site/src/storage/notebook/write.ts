/** Writes a Jupyter notebook (nbformat 4.5) that runs from top to bottom with nothing beside it. */
import { jupyterOutputs } from "./outputs";
import type { NotebookCell } from "./read";
import { filesCell, micropipCell } from "./setup-cells";

export type NamedFile = { name: string; bytes: Uint8Array };

/** `mayRaise` lets "Run all" go on past a cell that is meant to fail, or is unfinished. */
export type OutgoingCell = NotebookCell & { mayRaise?: boolean };

export function writeNotebook(
  cells: OutgoingCell[],
  files: NamedFile[],
  comments: { files: string; micropip: string },
): string {
  const setup = files.length ? [filesCell(comments.files, files)] : [];
  if (cells.some(({ kind, source }) => kind === "code" && /^import micropip/m.test(source)))
    setup.push(micropipCell(comments.micropip));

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

function jupyterCell({ kind, source, result }: NotebookCell, metadata: object): object {
  const outputs = result ? jupyterOutputs(result) : [];
  const lines = source.split(/(?<=\n)/);
  return kind === "code"
    ? { cell_type: "code", metadata, source: lines, execution_count: null, outputs }
    : { cell_type: "markdown", metadata, source: lines };
}
