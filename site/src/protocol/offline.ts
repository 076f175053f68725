/** Between pages and the service worker that keeps a copy of the site. */

export type SiteFile = {
  url: string;
  /** Null for a file that has its hash in its name. */
  revision: string | null;
  bytes: number;
  integrity?: string;
  /** For a page, which a host may rewrite: text that it holds, and that a login page does not. */
  mark?: string;
};

/** To every page of the site, on the broadcast channel that has the cache's name. */
export type CopyReport =
  | { state: "saving"; savedBytes: number; totalBytes: number }
  | { state: "whole" | "partial" | "failed" | "removed"; totalBytes: number };

/** To the active service worker: report on the copy, or fetch what it lacks and then report. */
export const CHECK = "check";
export const COMPLETE = "complete";

/** To a service worker that waits with a new version. */
export const TAKE_OVER = "take-over";

/** An event on `window`, which crosses from one bundle to another. */
export const OFFLINE_COPY_SAVED = "seedbook-offline-copy-saved";

/** Sites on one origin share the browser's caches, so each names its own by its address. */
export function cacheName(scope: string): string {
  return `seedbook ${scope}`;
}
