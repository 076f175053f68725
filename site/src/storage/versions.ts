/**
 * Saved work is a set of versions. A write replaces only the version that its tab was showing, so
 * a second tab or an import can add a rival version but never wipe one out.
 */
import type { Data } from "../protocol/messages";

export type Version = {
  course: string;
  /** A lesson's id, or the name of another page. The same in every language. */
  page: string;
  key: string;
  id: string;
  /** Milliseconds since 1970. The latest version of a key is the current one. */
  time: number;
  value: Data;
};

/** Starts the keys of what is kept only so that it can be brought back. They are never exported. */
export const UNDO_PREFIX = "undo:";

/** Starts the keys of cells' outputs, which are not exported either: a run brings them back. */
export const OUTPUT_PREFIX = "output:";

export function newId(): string {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

export function latestFirst(versions: Version[]): Version[] {
  return versions.toSorted((a, b) => b.time - a.time || (a.id < b.id ? 1 : -1));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Each key's versions, the latest first. */
export function byKey(versions: Version[]): Map<string, Version[]> {
  const groups = new Map<string, Version[]>();
  for (const version of latestFirst(versions)) {
    if (!groups.has(version.key)) groups.set(version.key, []);
    groups.get(version.key)?.push(version);
  }
  return groups;
}
