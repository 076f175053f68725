/** Messages that stand in the page where the student is, so they are seen and cover nothing. */
import { all, Messages, type Tone } from "../workbook/elements";

/** A message goes at the start of a row, and at the end of the others. */
const PLACES = ".scratch-head, .row, .scratch-foot, .scratch-files, .scratch-work";
/** Screen readers announce only a change to a region that they already know. */
const ANNOUNCE_AFTER_MS = 50;

export class NearbyMessages extends Messages {
  #timer?: ReturnType<typeof setTimeout>;

  override show(tone: Tone, ...content: (Node | string)[]): void {
    this.clear();
    const place = nearestPlace();
    if (place?.matches(".row")) place.prepend(this.element);
    else place?.append(this.element);
    this.#timer = setTimeout(() => {
      super.show(tone, ...content);
      this.element.scrollIntoView({ block: "nearest" });
    }, ANNOUNCE_AFTER_MS);
  }

  override clear(): void {
    clearTimeout(this.#timer);
    super.clear();
  }
}

/** Of the places on screen, the one that has the keyboard, or else the first whose edge shows. */
function nearestPlace(): HTMLElement | undefined {
  const onScreen = all(PLACES, document)
    .map((place) => ({ place, box: place.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > 0 && box.top < innerHeight);
  const found =
    onScreen.find(({ place }) => place.matches(":focus-within")) ??
    onScreen.find(({ box }) => box.top > 0) ??
    onScreen[0];
  return found?.place ?? all(PLACES, document).at(-1);
}
