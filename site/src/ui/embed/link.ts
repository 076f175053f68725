/** The address of `embed.html`. Its fragment says what to show, so no server ever sees it. */

const VERSION = 1;

export type Embedded =
  | { kind: "code"; code: string }
  /** A cell, exercise or quiz of a lesson. */
  | { kind: "lesson"; lesson: string; id: string }
  /** The attributes of a `<seedbook-experiment>`. */
  | { kind: "experiment"; settings: Record<string, string> };

export type LinkFault = { kind: "newer" | "damaged" };

function fields(embedded: Embedded): Record<string, string> {
  if (embedded.kind === "code") return { code: embedded.code };
  if (embedded.kind === "lesson") return { lesson: embedded.lesson, id: embedded.id };
  return embedded.settings;
}

export function writeFragment(embedded: Embedded): string {
  // The version comes last, so that a link that was cut short is not taken for a whole one.
  const query = new URLSearchParams({ ...fields(embedded), v: String(VERSION) });
  return `#${String(query).replaceAll("+", "%20")}`;
}

export function readFragment(fragment: string): Embedded | LinkFault {
  // In a link typed by hand, + is Python's plus and not a space.
  const query = new URLSearchParams(fragment.slice(1).replaceAll("+", "%2B"));
  const { v, ...settings } = Object.fromEntries(query);
  if (Number(v) !== VERSION) return { kind: Number(v) > VERSION ? "newer" : "damaged" };
  const { code, lesson, id, model } = settings;
  if (code !== undefined) return { kind: "code", code };
  if (lesson && id) return { kind: "lesson", lesson, id };
  return model ? { kind: "experiment", settings } : { kind: "damaged" };
}
