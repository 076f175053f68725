import { courseFile, courseFilesNamedIn, provideCourseFiles } from "../../runtime/course-files";
import type { NamedFile } from "../../storage/notebook/write";
import { t } from "./strings";

/** Gives Python the course's files that this code names. Resolves to a reason if it cannot. */
export function provideFilesFor(code: string, own: NamedFile[] = []): Promise<string | undefined> {
  return provideCourseFiles(without(own, code)).then(() => undefined, explainMissing);
}

export function courseFilesFor(code: string, own: NamedFile[]): Promise<NamedFile[]> {
  const load = async (name: string) => ({ name, bytes: await courseFile(name) });
  return Promise.all(courseFilesNamedIn(without(own, code)).map(load));
}

export function explainMissing(error: Error): string {
  return t("workbook.missing_file", { name: error.message });
}

/** A student's own file wins over the course's file of the same name. */
function without(own: NamedFile[], code: string): string {
  const shadowed = courseFilesNamedIn(code).filter((name) =>
    own.some((file) => file.name === name),
  );
  return shadowed.reduce((rest, name) => rest.replaceAll(name, ""), code);
}
