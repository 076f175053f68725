import temml from "temml";
import styles from "../../../styles/formulas.css";

/** A few definitions can expand to millions of symbols. */
const DEFINITION = /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])/;
/** `\begin{alignat}{N}` makes N columns. An environment that is not plainly named may be that one. */
const MANY_COLUMNS = /\\begin(?!\s*\{[a-zA-Z]+(?:(?<!at)\*?\}|\*?\}\s*\{\d\}))/;

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);
document.adoptedStyleSheets.push(sheet);

/** Nothing for a formula that cannot be drawn. */
export function drawFormula(tex: string, displayMode: boolean): Element | undefined {
  if (DEFINITION.test(tex) || MANY_COLUMNS.test(tex)) return undefined;
  const place = document.createElement("span");
  // Temml keeps to LaTeX, which has replaced eqnarray. MathJax, and so many notebooks, has not.
  const modern = tex.replace(/(?<=\\(?:begin|end)\{)eqnarray(?=\*?\})/g, "align");
  try {
    temml.render(modern, place, { displayMode, throwOnError: true, maxSize: [20, 200] });
  } catch {
    return undefined;
  }
  for (const labelled of place.querySelectorAll("[id]")) labelled.removeAttribute("id");
  return place;
}
