/**
 * Where pages cannot share storage, a link to another language carries the page's work after its #.
 * That is so when storage is blocked, and in browsers that give each file:// page its own.
 */
import { FileError } from "../../storage/file-error";
import { OUTPUT_PREFIX } from "../../storage/versions";
import type { Work } from "../../storage/work";
import { readWorkFile, writeWorkFile } from "../../storage/work-file";
import { leaveWithoutAsking } from "./save-status";

const MARK = "&work=";
/** Below the longest address that browsers open. */
const MAX_LENGTH = 900_000;

export function keepWorkAcrossLanguages(work: Work, carried: string | undefined): void {
  const isolated = () => Boolean(work.problem) || location.protocol === "file:";
  if (carried && isolated()) receive(work, carried);

  // On the window, so that it follows the header's own handler, which adds the place on the page.
  addEventListener("click", ({ target }) => {
    const link = (target as Element).closest<HTMLAnchorElement>("a[hreflang]");
    // A link in `main` may be from an imported notebook, and lead anywhere.
    if (!link || link.closest("main") || !isolated()) return;
    const versions = work.pageVersions().filter(({ key }) => !key.startsWith(OUTPUT_PREFIX));
    const small = versions.filter(({ value }) => !isLargeFile(value));
    const text = encodeURIComponent(writeWorkFile(work.course, small));
    if (text.length > MAX_LENGTH) return;
    link.hash = link.hash.split(MARK)[0] + MARK + text;
    if (small.length === versions.length) leaveWithoutAsking();
  });
}

/** Takes carried work out of the address, and goes to the place that the address names. */
export function takeCarriedWork(): string | undefined {
  const [place = "", carried] = location.hash.split(MARK);
  if (carried === undefined) return undefined;
  history.replaceState(null, "", place);
  document.getElementById(place.slice(1))?.scrollIntoView();
  return carried;
}

function isLargeFile(value: unknown): boolean {
  return value instanceof Uint8Array && value.length > MAX_LENGTH / 4;
}

function receive(work: Work, carried: string): void {
  try {
    const versions = readWorkFile(decodeURIComponent(carried), work.course);
    void work.merge(versions.filter(({ page }) => page === work.page));
  } catch (error) {
    if (!(error instanceof FileError || error instanceof URIError)) throw error;
  }
}
