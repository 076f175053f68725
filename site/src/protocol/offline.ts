/** Between pages and the service worker that keeps a copy of the site. */

/** `bytes` is the file's size. A file with no revision has its hash in its name. */
export type SiteFile = { url: string; revision: string | null; integrity?: string; bytes: number };

/** To every page, while the copy is made. */
export type SavingProgress = { savedBytes: number; totalBytes: number };

/** To a service worker that waits with a new version. */
export const TAKE_OVER = "take-over";

/** An event on `window`, which crosses from one bundle to another. */
export const OFFLINE_COPY_SAVED = "seedbook-offline-copy-saved";

/** Sites on one origin share the browser's caches, so each names its own by its address. */
export function cacheName(scope: string): string {
  return `seedbook ${scope}`;
}
