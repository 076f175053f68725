/** Calls to `seedbook.kernel.calls.lab`, and what to show when one gives no value. */
import type { Output, Request } from "../../protocol/messages";
import { type Outcome, python } from "../../runtime/python";
import { describeFailure } from "../cell/failure";
import { h } from "../dom";
import { t } from "./strings";

export class CallFailed extends Error {
  constructor(readonly outcome: Exclude<Outcome, { status: "done" }>) {
    super(outcome.status);
  }

  get wasStopped(): boolean {
    return this.outcome.status === "stopped";
  }

  explain(retry: () => void): HTMLElement {
    const { outcome } = this;
    if (outcome.status === "crashed") return problem(t("lab.crashed"));
    // Seedbook reports a mistake that is the user's to fix without any frames.
    if (outcome.status === "error" && !outcome.error.traceback.includes("Traceback"))
      return problem(outcome.error.message || t("lab.crashed"));
    return describeFailure(outcome, retry).element;
  }
}

export function problem(message: string): HTMLElement {
  return h("p", { class: "note danger" }, message);
}

/** For a `catch`: anything but a failed call is a fault of the page, and is thrown on. */
export function asFailure(error: unknown): CallFailed {
  if (error instanceof CallFailed) return error;
  throw error;
}

export type CallOptions = { signal?: AbortSignal; onOutput?(output: Output): void };

/** Rejects with `CallFailed`, also when `signal` aborts. */
export async function callKernel<T>(
  target: Request["target"],
  args: Request["args"],
  { signal, onOutput }: CallOptions = {},
): Promise<T> {
  const job = python.call<T>(target, args, { onOutput });
  if (signal?.aborted) job.stop();
  signal?.addEventListener("abort", job.stop);
  const outcome = await job.outcome;
  signal?.removeEventListener("abort", job.stop);
  if (outcome.status !== "done") throw new CallFailed(outcome);
  return outcome.value;
}

export const call = <T>(name: string, args: Request["args"], options?: CallOptions): Promise<T> =>
  callKernel(`lab.${name}`, args, options);
