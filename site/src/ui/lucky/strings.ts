import strings from "strings:lucky";
import { translator } from "../i18n";

export const t = translator(strings);
