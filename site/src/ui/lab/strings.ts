import strings from "strings:lab";
import type { Source } from "../../storage/lab-shelf";
import { languageOf, translator } from "../i18n";

export const t = translator(strings);

/** As Python's sentences write it. A Turkish reader would take a comma for a decimal mark. */
export const grouped = (count: number): string =>
  count.toLocaleString("en").replaceAll(",", languageOf() === "tr" ? "\u00a0" : ",");

/** A file's name, or what the page calls a bundled data set, whose id is its name. */
export function titleOf({ id, name }: Source): string {
  return (id === name && strings[languageOf()]?.[`lab.set.${name}`]) || name;
}
