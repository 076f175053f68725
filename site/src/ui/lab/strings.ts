import strings from "strings:lab";
import type { Shelved, Source } from "../../storage/lab-shelf";
import { languageOf, translator } from "../i18n";

export const t = translator(strings);

/** As Python's sentences write it. A Turkish reader would take a comma for a decimal mark. */
export const grouped = (count: number): string =>
  count.toLocaleString("en").replaceAll(",", languageOf() === "tr" ? "\u00a0" : ",");

/** A file's name, or what the page calls a bundled data set, whose id is its name. */
export function titleOf({ id, name }: Source): string {
  return (id === name && strings[languageOf()]?.[`lab.set.${name}`]) || name;
}

/** For a saved file that shares its name with another. */
export function fullTitleOf(table: Shelved): string {
  const format = { dateStyle: "medium", timeStyle: "medium", numberingSystem: "latn" } as const;
  const time = new Date(table.time).toLocaleString(languageOf(), format);
  return t("lab.saved.namesake", { name: titleOf(table), size: grouped(table.size ?? 0), time });
}
