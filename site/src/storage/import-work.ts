/** Merges exported work into the student's own. */
import { FILE_PREFIX, fileIn, MAX_FILES } from "./data-files";
import { FileError } from "./file-error";
import { nameBeside, type Renamed, withNewNames } from "./file-names";
import type { NamedFile } from "./notebook/write";
import { MAX_CELLS } from "./sheet";
import { byKey, isRecord, latestFirst, newId, type Version } from "./versions";
import type { Work } from "./work";

export const SCRATCH_PAGE = "scratch";

/** Imports add up, so an exported workbook may be past its limits. Far past, no page can show it. */
const LEEWAY = 5;

/** Finds files that have one of these names, though they are not in the saved work. */
export type FindUnkept = (names: string[]) => Promise<NamedFile[]>;

const isInScratch = ({ page }: Version) => page === SCRATCH_PAGE;
const isFile = (version: Version) => isInScratch(version) && version.key.startsWith(FILE_PREFIX);

/** The student's files keep their names. Imported ones give way, and their cells follow them. */
export async function importWork(
  work: Work,
  versions: Version[],
  findUnkept?: FindUnkept,
): Promise<{ isSaved: boolean; renamed: Renamed }> {
  checkCounts(versions.filter(isInScratch));
  const arriving = latestFirst(versions.filter(isFile)).flatMap((version) => {
    const file = fileIn(version);
    return file ? { ...file, version } : [];
  });
  const unkept = (await findUnkept?.(arriving.map(({ name }) => name))) ?? [];
  const own = await work.courseVersions();
  const ownIds = new Set(own.map(({ id }) => id));
  const ownKeys = byKey(own.filter(isInScratch));
  const ownFiles = [...ownKeys.values()].flatMap((each) => each.map(fileIn).find(Boolean) ?? []);
  const ownNames = new Set(ownFiles.map(({ name }) => name));

  const { files, renamed } = nameBeside([...unkept, ...ownFiles], arriving);
  const newFiles = files
    .filter(({ name }) => !ownNames.has(name))
    .map(({ name, version }) => {
      const key = FILE_PREFIX + name;
      const isSame = key === version.key && !ownIds.has(version.id);
      return isSame ? version : { ...version, key, id: newId() };
    });
  const following = (version: Version): Version => {
    const { key, value } = version;
    const isNewCell = isInScratch(version) && key.startsWith("code:") && !ownKeys.has(key);
    if (!isNewCell || !isRecord(value) || typeof value.code !== "string") return version;
    return { ...version, value: { ...value, code: withNewNames(value.code, renamed) } };
  };
  const rest = versions.filter((version) => !isFile(version)).map(following);
  return { isSaved: await work.merge([...newFiles, ...rest]), renamed };
}

function checkCounts(versions: Version[]): void {
  const cells = new Set(versions.flatMap(({ key }) => /^(?:cell|code):(.*)/s.exec(key)?.[1] ?? []));
  if (cells.size > LEEWAY * MAX_CELLS) throw new FileError("many_cells", { limit: MAX_CELLS });
  if (versions.filter(isFile).length > LEEWAY * MAX_FILES)
    throw new FileError("many_files", { limit: MAX_FILES });
}
