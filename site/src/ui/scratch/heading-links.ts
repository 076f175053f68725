/** Links such as `[Results](#Results)` lead to a heading or an anchor in any of the notes. */
import { all } from "../workbook/elements";

/** Jupyter, GitHub and Colab spell a heading's name differently, but with the same letters. */
const letters = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export function followHeadingLinks(sheet: HTMLElement): void {
  sheet.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>('.text-view a[href^="#"]');
    if (!link) return;
    event.preventDefault();
    // Unlike decodeURIComponent, this takes a stray "%".
    const name =
      new URLSearchParams(`to=${link.hash.slice(1).replaceAll("&", "")}`).get("to") ?? "";
    // The sanitiser has put this before every id.
    const isAnchor = (element: Element) =>
      [element.id, element.getAttribute("name")].includes(`user-content-${name}`);
    const target =
      all(".text-view :is([id], [name])", sheet).find(isAnchor) ??
      all(".text-view :is(h1, h2, h3, h4, h5, h6)", sheet).find(
        ({ textContent }) => letters(textContent) === letters(name),
      );
    target?.closest<HTMLElement>(".row")?.focus({ preventScroll: true });
    target?.scrollIntoView();
  });
}
