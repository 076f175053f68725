const LANGUAGES = ["en", "ja", "fa", "ar", "tr"];
const RIGHT_TO_LEFT = ["fa", "ar"];

export type Translate = (key: string, values?: Record<string, string | number>) => string;

/** The nearest `lang` at or above an element, or English where Seedbook does not speak it. */
export function languageOf(element: Element = document.documentElement): string {
  const tag = element.closest("[lang]")?.getAttribute("lang") ?? "";
  const language = tag.toLowerCase().split("-")[0] ?? "";
  return LANGUAGES.includes(language) ? language : "en";
}

export function directionOf(language: string): "ltr" | "rtl" {
  return RIGHT_TO_LEFT.includes(language) ? "rtl" : "ltr";
}

/** Fills `{name}` slots. With `count: 1`, the entry `<key>.one` is used where a language has it. */
export function translator(
  catalogue: Record<string, Record<string, string>>,
  language = languageOf(),
): Translate {
  const strings = catalogue[language] ?? catalogue.en ?? {};
  // Isolates keep a number, a range or a Latin name in its own order inside right-to-left text.
  const [open, close] = directionOf(language) === "rtl" ? ["\u2068", "\u2069"] : ["", ""];
  return (key, values = {}) => {
    const template = (values.count === 1 && strings[`${key}.one`]) || strings[key];
    if (template === undefined) throw new Error(`No string ${key} in ${language}`);
    return template.replace(/\{(\w+)\}/g, (_, name: string) => `${open}${values[name]}${close}`);
  };
}
