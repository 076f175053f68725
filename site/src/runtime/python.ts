import type { Data, Output, PythonError, Request } from "../protocol/messages";

export type Status =
  | { state: "off" | "starting" | "ready" }
  | { state: "downloading"; loadedBytes: number; totalBytes: number }
  /** A package that running code asked for. */
  | { state: "loading"; packageName: string }
  | { state: "failed"; cause: "unsupported" | "missing" | "cors" | "start"; detail: string };

export type Outcome<T = Data> =
  | { status: "done"; value: T }
  | { status: "error"; error: PythonError }
  /** `lostVariables` is false for a job that was still waiting. */
  | { status: "stopped"; lostVariables: boolean }
  | { status: "crashed"; detail: string }
  /** Python did not start: `python.status` says why, and the next job tries again. */
  | { status: "unavailable" };

export interface Job<T = Data> {
  /** Never rejects. */
  readonly outcome: Promise<Outcome<T>>;
  stop(): void;
}

export interface JobOptions {
  /** Of Seedbook's sentences and errors. The page's by default. */
  language?: string;
  /** The job has left the queue and Python is ready. */
  onStart?(): void;
  onOutput?(output: Output): void;
  /** Answers `input()`. Without it, or with null, `input()` raises an error that explains. */
  onInput?(prompt: string): Promise<string | null>;
}

/** The page's one Python. Jobs run one at a time, in order. */
export declare const python: {
  readonly status: Status;
  /** Grows each time that variables are lost. */
  readonly generation: number;
  /** Returns a function that ends the subscription. */
  onStatus(listener: (status: Status) => void): () => void;
  /** Says what code may be run here, so that a Python that suits it can start early. */
  expect(code: string): void;
  /** Runs a cell's code. `name` labels it in tracebacks. */
  run(code: string, options?: JobOptions & { name?: string }): Job<null>;
  call<T = Data>(target: Request["target"], args?: Request["args"], options?: JobOptions): Job<T>;
  /** Puts a file in Python's working folder, now and after every restart. Null removes it. */
  provideFile(name: string, content: Uint8Array | null): void;
};
