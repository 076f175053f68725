/** Where the workbook's notebooks are in saved work: each is a page, and one more page lists them. */
import { newId, UNDO_PREFIX, type Version } from "./versions";

export const FIRST_NOTEBOOK = "scratch";
export const LIST_PAGE = "scratch:list";
/** In the list, each is followed by a notebook's page. */
export const LISTED = "notebook:";
export const DELETED = `${UNDO_PREFIX}${LISTED}`;

export const isNotebookPage = (page: string): boolean => /^scratch(:[0-9a-f]{16})?$/.test(page);

export const newNotebookPage = (): string => `scratch:${newId()}`;

export function deletedPages(versions: Version[]): Set<string> {
  const list = versions.filter(({ page }) => page === LIST_PAGE);
  const under = (prefix: string) =>
    list.flatMap(({ key }) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  const listed = new Set(under(LISTED));
  return new Set(under(DELETED).filter((page) => !listed.has(page)));
}
