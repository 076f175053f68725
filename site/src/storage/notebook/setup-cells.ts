/**
 * The cells that let a downloaded notebook run in Jupyter. They are known again by their code, so
 * after a change to either Python file its old text must still be recognised here.
 */
import { fromBase64, toBase64 } from "../base64";
import { isInnerPath } from "../file-names";
import micropipStandIn from "./micropip_stand_in.py" with { type: "text" };
import unpackFiles from "./unpack_files.py" with { type: "text" };
import type { NamedFile } from "./write";

const [BEFORE_FILES = "", AFTER_FILES = ""] = unpackFiles.trimEnd().split("{}");
/** Before files had folders. */
const AFTER_FLAT_FILES = AFTER_FILES.replace(/.*mkdir.*\n/, "");

export function filesCell(comment: string, files: NamedFile[]): string {
  const contents = Object.fromEntries(files.map(({ name, bytes }) => [name, toBase64(bytes)]));
  // An object of strings in JSON is also a Python literal.
  return `# ${comment}\n${BEFORE_FILES}${JSON.stringify(contents, null, 4)}${AFTER_FILES}\n`;
}

export const micropipCell = (comment: string): string => `# ${comment}\n${micropipStandIn}`;

/** Undefined for any other cell, and for one that was edited into something else: that is code. */
export function filesInSetupCell(source: string): NamedFile[] | undefined {
  if (!source.startsWith("# ")) return undefined;
  const code = source.slice(source.indexOf("\n") + 1).trimEnd();
  if (code === micropipStandIn.trimEnd()) return [];
  const ending = [AFTER_FILES, AFTER_FLAT_FILES].find((each) => code.endsWith(each));
  if (!code.startsWith(`${BEFORE_FILES}{`) || !ending) return undefined;
  try {
    const packed = Object.entries(JSON.parse(code.slice(BEFORE_FILES.length, -ending.length)));
    if (packed.every(([name, content]) => isInnerPath(name) && typeof content === "string"))
      return packed.map(([name, content]) => ({ name, bytes: fromBase64(content as string) }));
  } catch {
    // Not JSON, or not base64.
  }
  return undefined;
}
