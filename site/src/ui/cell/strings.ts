import strings from "strings:cell";
import { type Translate, translator } from "../i18n";

/** A cell speaks the language of its place in the page, which need not be the page's own. */
export function cellStrings(language?: string): Translate {
  return translator(strings, language);
}
