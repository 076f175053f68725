import { onDemand } from "../on-demand";
import type { purify } from "./purify";

const loadPurifier = onDemand<typeof purify>("sanitizer");

/**
 * Untrusted HTML without anything that runs or loads a file.
 * `keepStyles` is only for a place that contains them: a shadow root of its own, clipped.
 */
export async function sanitize(
  html: string,
  { keepStyles = false } = {},
): Promise<DocumentFragment> {
  return (await loadPurifier())(html, keepStyles);
}
