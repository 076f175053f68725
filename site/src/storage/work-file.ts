/** All of a student's work on a course, as one JSON file. */

import type { Data } from "../protocol/messages";
import { fromBase64, toBase64 } from "./base64";
import { FileError, parseJson } from "./file-error";
import { isRecord, UNDO_PREFIX, type Version } from "./versions";

export const MAX_WORK_MEGABYTES = 500;
const FORMAT = "seedbook-work";
const VERSION = 1;
const MAX_DEPTH = 64;
const LATEST_TIME = Date.UTC(9999, 0);

/** What a student has deleted must not be handed on with the rest. */
const travels = ({ key }: Version) => !key.startsWith(UNDO_PREFIX);

export function writeWorkFile(course: string, versions: Version[]): string {
  const entries = versions.filter(travels).map(({ page, key, id, time, value }) => ({
    page,
    key,
    id,
    time,
    value,
  }));
  return JSON.stringify({ format: FORMAT, version: VERSION, course, entries }, (_, value) =>
    value instanceof Uint8Array ? { $bytes: toBase64(value) } : value,
  );
}

/** Reads the whole file or none of it. */
export function readWorkFile(text: string, course: string): Version[] {
  const file = parseJson(text, "not_work");
  if (!isRecord(file) || file.format !== FORMAT) throw new FileError("not_work");
  if (typeof file.version === "number" && file.version > VERSION) throw new FileError("newer");
  if (file.version !== VERSION || typeof file.course !== "string" || !Array.isArray(file.entries))
    throw new FileError("damaged");
  if (file.course !== course) throw new FileError("other_course", { course: file.course });
  const versions = file.entries.map((entry: unknown) => {
    const { page, key, id, time, value } = isRecord(entry) ? entry : ({} as typeof file);
    if (typeof page !== "string" || typeof key !== "string" || typeof id !== "string")
      throw new FileError("damaged");
    if (typeof time !== "number" || !(time >= 0 && time < LATEST_TIME) || value === undefined)
      throw new FileError("damaged");
    return { course, page, key, id, time, value: withBytes(value, 0) };
  });
  return versions.filter(travels);
}

function withBytes(value: unknown, depth: number): Data {
  if (depth > MAX_DEPTH) throw new FileError("damaged");
  if (Array.isArray(value)) return value.map((item) => withBytes(item, depth + 1));
  if (!isRecord(value)) return value as Data;
  if (typeof value.$bytes !== "string")
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, withBytes(item, depth + 1)]),
    );
  try {
    return fromBase64(value.$bytes);
  } catch {
    throw new FileError("damaged");
  }
}
