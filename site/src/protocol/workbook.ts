import type { PythonError } from "./messages";

/** Mirrors `seedbook.kernel.checks.Verdict`. */
export type Verdict = {
  status: "right" | "wrong" | "missing" | "error";
  mistake: string | null;
  name: string | null;
  error: PythonError | null;
};

/** Unseeded randomness in a cell. Lines count from 1 and columns from 0. */
export type Mark = {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  message: string;
};

/** A file in Python's working folder. */
export type FolderEntry = {
  name: string;
  size: number;
  /** For a kept file that may have changed since its last `stamp`. Too large a one has no content. */
  change: { stamp: string; content: Uint8Array | null } | null;
};
