/**
 * A set-up as the fragment of an address, which no server sees. It names columns and holds no
 * cell. Python checks what is in it, its version too.
 */
import type { Setup } from "../../protocol/lab";
import { isRecord } from "../../storage/versions";

const START = "#setup=";

/** JSON without the fields that are empty, which Python fills in again. */
export function setupText(setup: Setup): string {
  const isEmpty = (value: unknown) =>
    typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return JSON.stringify(Object.fromEntries(Object.entries(setup).filter(([, v]) => !isEmpty(v))));
}

export function writeFragment(setup: Setup): string {
  // Markdown and chat programs end a link at the marks that `encodeURIComponent` leaves alone.
  const percent = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return START + encodeURIComponent(setupText(setup)).replace(/[!'()*]/g, percent);
}

export const isLink = (fragment: string): boolean => fragment.startsWith(START);

/** The set-up's JSON text, or undefined if the link is damaged. One cut short is never JSON. */
export function readFragment(fragment: string): string | undefined {
  try {
    const text = decodeURIComponent(fragment.slice(START.length));
    return isRecord(JSON.parse(text)) ? text : undefined;
  } catch {
    return undefined;
  }
}
