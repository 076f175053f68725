/** A user's file that cannot be opened. The string `workbook.file.<reason>` explains why. */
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

export function checkSize(bytes: number, megabytes: number): void {
  if (bytes > megabytes * 1e6) throw new FileError("too_large", { megabytes });
}
