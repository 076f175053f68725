/** Names for data files that arrive where there are files already. */
import type { NamedFile } from "./notebook/write";

/** A path that stays inside Python's working folder. */
export const isInnerPath = (name: string): boolean =>
  name.split("/").every((part) => /^(?!\.\.?$)[^\0]+$/.test(part));

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length;
}

/** New names by old. */
export type Renamed = Map<string, string>;

/**
 * Each arriving file under its own name or, where other content has that, a numbered one.
 * The files that are `present` keep their names, since code that is there reads them.
 */
export function nameBeside<File extends NamedFile>(
  present: NamedFile[],
  arriving: File[],
): { files: File[]; renamed: Renamed } {
  const taken = new Map(
    [...arriving.toReversed(), ...present].map(({ name, bytes }) => [name, bytes]),
  );
  const given: Renamed = new Map();
  const files = arriving.map((file) => {
    let { name } = file;
    for (let number = 2; !sameBytes(taken.get(name) ?? file.bytes, file.bytes); number++)
      name = file.name.replace(/(\.[^./]*)?$/, `-${number}$1`);
    taken.set(name, file.bytes);
    if (!given.has(file.name)) given.set(file.name, name);
    return { ...file, name };
  });
  return { files, renamed: new Map([...given].filter(([old, name]) => old !== name)) };
}

/** Code that came with renamed files, changed to open them wherever it spells a name out. */
export function withNewNames(code: string, renamed: Renamed): string {
  // A path finds its file by the last name alone.
  const last = (path: string) => path.replace(/.*\//s, "");
  const names = new Map([...renamed].map(([old, name]) => [last(old), last(name)]));
  return code.replace(/(?<=["'])[^"'\n]+(?=["'])/g, (path) =>
    path.includes("://")
      ? path
      : path.replace(/(?<=^|[/\\])[^/\\]+$/, (name) => names.get(name) ?? name),
  );
}
