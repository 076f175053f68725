/** A user's file that cannot be opened. `reason` names the string that explains why. */
export class FileError extends Error {
  constructor(
    readonly reason: string,
    readonly values: Record<string, string | number> = {},
  ) {
    super(reason);
  }
}

/** Parses JSON, or fails with the given reason. */
export function parseJson(text: string, reason: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FileError(reason);
  }
}
