import strings from "strings:lab";
import type { Source } from "../../storage/lab-shelf";
import { languageOf, translator } from "../i18n";

export const t = translator(strings);

/** In the digits and marks that Python's sentences use, whatever the language. */
export const grouped = (count: number): string => count.toLocaleString("en");

export function titleOf({ name, bytes }: Source): string {
  return (!bytes && strings[languageOf()]?.[`lab.set.${name}`]) || name;
}
