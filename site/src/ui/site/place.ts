/** Where the reader is in a lesson, by ids that are the same in every language. */

/** The last of these elements that has reached the top third of the window. */
function reached(selector: string): Element | undefined {
  return [...document.querySelectorAll(selector)]
    .filter((element) => element.getBoundingClientRect().top < innerHeight / 3)
    .at(-1);
}

/** Points a link to this page's translation at the reader's place, or at the page's state. */
export function keepPlace(link: HTMLAnchorElement): void {
  const isLesson = document.querySelector(".lesson") !== null;
  link.search = location.search;
  link.hash = isLesson ? (scrollY > 0 && reached(".lesson > [id]")?.id) || "" : location.hash;
}

export function markCurrentSection(): void {
  const hash = `#${reached(".lesson > h2")?.id}`;
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".contents ul a")) {
    link.ariaCurrent = link.hash === hash ? "location" : null;
  }
}
