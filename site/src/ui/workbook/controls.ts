import type { SeedbookCell } from "../cell/element";
import { assignedValue, withValue } from "./assignment";

/** Arrow keys move a slider a step at a time; only the last step should run. */
const SETTLE_MS = 200;

/** A slider or picker edits its line of the cell, so the code always shows what ran. */
export function setUpControls(controls: HTMLElement[], cell: SeedbookCell): void {
  let timer: number | undefined;
  let wanted = false;
  // A run under way is left to finish: stopping it would cost the variables.
  const runIfWanted = () => {
    if (!wanted || cell.running) return;
    wanted = false;
    if (!cell.hasResult) void cell.run();
  };
  cell.addEventListener("seedbook-end", () => {
    if (cell.outcome?.status === "stopped") wanted = false;
    setTimeout(runIfWanted);
  });

  for (const control of controls) {
    const name = control.dataset.variable ?? "";
    const field = control.querySelector("input, select") as HTMLInputElement | HTMLSelectElement;
    const readout = control.querySelector("output");
    const followCode = () => {
      const value = assignedValue(cell.code, name) ?? "";
      if (field instanceof HTMLSelectElement || Number.isFinite(Number.parseFloat(value)))
        field.value = value;
      if (readout) readout.value = value;
    };
    field.addEventListener("input", () => {
      cell.code = withValue(cell.code, name, pythonSource(field));
    });
    field.addEventListener("change", () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        wanted = true;
        runIfWanted();
      }, SETTLE_MS);
    });
    cell.addEventListener("seedbook-edit", followCode);
    followCode();
  }
}

/** scikit-learn reads 1 as a count and 1.0 as a share, so a slider of fractions keeps its point. */
function pythonSource(field: HTMLInputElement | HTMLSelectElement): string {
  const fractional = field instanceof HTMLInputElement && !Number.isInteger(Number(field.step));
  return fractional && /^-?\d+$/.test(field.value) ? `${field.value}.0` : field.value;
}
