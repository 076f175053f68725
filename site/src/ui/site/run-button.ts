import type { SeedbookCell } from "../cell/element";

/** Enough for a sentence and a chart. */
const RESULT_HEIGHT = 380;

/** A button in a lesson's text runs the cell that it names. */
export async function runFromButton(button: HTMLElement): Promise<void> {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  try {
    // The click may come before the lesson's script has.
    await customElements.whenDefined("seedbook-cell");
    const cell = document.getElementById(button.dataset.run ?? "") as SeedbookCell;
    if (cell.running) return;
    cell.clearOutput();
    const run = cell.run();
    showRoomBelow(cell);
    await run;
  } finally {
    button.ariaDisabled = null;
  }
}

function showRoomBelow(cell: HTMLElement): void {
  const { bottom } = cell.getBoundingClientRect();
  const lowest = Math.max(innerHeight - RESULT_HEIGHT, innerHeight / 3);
  if (bottom > lowest || bottom < innerHeight / 4) {
    const still = matchMedia("(prefers-reduced-motion)").matches;
    scrollBy({ top: bottom - lowest, behavior: still ? "auto" : "smooth" });
  }
}
