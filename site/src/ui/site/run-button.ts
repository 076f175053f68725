type Runnable = HTMLElement & { running: boolean; run(): Promise<unknown> };

/** A button in a lesson's text runs the cell that it names, and shows where the result will be. */
export async function runFromButton(button: HTMLElement): Promise<void> {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  try {
    // The click may come before the lesson's script has.
    await customElements.whenDefined("seedbook-cell");
    const cell = document.getElementById(button.dataset.run ?? "") as Runnable;
    if (cell.getBoundingClientRect().bottom > innerHeight * 0.9 || cell.offsetTop < scrollY) {
      const still = matchMedia("(prefers-reduced-motion)").matches;
      cell.scrollIntoView({ behavior: still ? "auto" : "smooth" });
    }
    if (!cell.running) await cell.run();
  } finally {
    button.ariaDisabled = null;
  }
}
