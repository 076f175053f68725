import strings from "strings:workbook";
import { translator } from "../i18n";

export const t = translator(strings);
