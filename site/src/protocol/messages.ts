/** Everything that crosses between the page and a Python worker: JSON and bytes. */

export type Data =
  | null
  | boolean
  | number
  | string
  | Uint8Array
  | readonly Data[]
  | { readonly [key: string]: Data | undefined };

export type Row = Record<string, string | number | boolean | null>;

/** Cells are formatted text, never markup. */
export type Table = { caption: string; header: string[]; rows: string[][]; note?: string };

/** A Vega-Lite specification, with its description and its table alternative. */
export type Chart = {
  title: string;
  description: string;
  spec: { [key: string]: Data };
  table: Table;
};

/** How a result shows itself. Mirrors `seedbook.view.View`. */
export type View = {
  sentence: string;
  notes: string[];
  charts: Chart[];
  tables: Table[];
  copy: { text?: string; markdown?: string; latex?: string };
};

export type Progress = {
  kind: "progress";
  /** Tells apart the sweeps of one run. */
  id: number;
  done: number;
  total: number;
  /** In a sweep's first event: a Vega-Lite specification whose data is named "runs". */
  spec?: { [key: string]: Data };
  /** Finished runs to add to that data. */
  rows: Row[];
};

export type Output =
  | { kind: "stdout" | "stderr"; text: string }
  /** The `repr` of a displayed value. */
  | { kind: "text"; text: string }
  /** Untrusted: from a value's `_repr_html_`. */
  | { kind: "html"; html: string }
  /** Untrusted. `data` is markup for SVG, and base64 otherwise. */
  | { kind: "image"; mime: "image/svg+xml" | "image/png" | "image/jpeg"; data: string; alt: string }
  | { kind: "view"; view: View }
  | Progress
  /** Seedbook's own remark, such as that output was cut. */
  | { kind: "notice"; text: string }
  /** From a call to the page code that made it. */
  | { kind: "event"; name: string; data: Data };

export type PythonError = {
  /** The exception's class name. */
  type: string;
  message: string;
  /** The whole report, ending in type and message, without Seedbook's own frames. */
  traceback: string;
  /** The line of the running cell, from 1. */
  line: number | null;
};

/** The function `name` of the module `seedbook.kernel.calls.<module>`, with keyword arguments. */
export type Request = {
  target: `${string}.${string}`;
  args: { readonly [key: string]: Data | undefined };
  language: string;
};

export type Reply = { value: Data; error: null } | { value: null; error: PythonError };
