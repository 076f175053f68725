import strings from "strings:scratch";
import { translator } from "../i18n";

export const t = translator(strings);
