import { cellStrings } from "../cell/strings";
import { h } from "../dom";
import { MissingScript } from "../on-demand";

/** Runs `draw`. If it fails, `place` says why, with a retry where a file did not load. */
export async function drawOrExplain(
  place: HTMLElement,
  draw: () => Promise<void>,
  language?: string,
): Promise<void> {
  try {
    await draw();
  } catch (error) {
    const t = cellStrings(language);
    const missing = error instanceof MissingScript;
    const reason = missing
      ? t("output.file_missing", { name: error.message })
      : t("output.not_shown", { reason: String(error) });
    const retry = () => {
      note.remove();
      drawOrExplain(place, draw, language);
    };
    const note = h(
      "div",
      { class: "note warning failure" },
      h("p", {}, reason),
      missing &&
        h("button", { type: "button", class: "button small", onclick: retry }, t("cell.retry")),
    );
    place.prepend(note);
  }
}
