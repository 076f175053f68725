/** Formulas in Markdown, as Jupyter marks them. Until one is drawn, its source stands there. */
import type MarkdownIt from "markdown-it";
import { onDemand } from "../on-demand";
import type { drawFormula } from "./temml";

export const FORMULA = "data-formula";
const MAX_LENGTH = 5000;

const ENVIRONMENT =
  "(?:equation|align|aligned|gather|multline|eqnarray|cases|array|[pbvBV]?matrix)";
/** Each form stops at the next opening mark, so that unclosed ones cannot make the search slow. */
const DISPLAY = [
  String.raw`\$\$(?:\\[^]|[^\\$]|\$(?!\$)){1,${MAX_LENGTH}}?\$\$`,
  String.raw`\\begin\{(?<name>${ENVIRONMENT}\*?)\}(?:(?!\\begin\{\k<name>\})[^]){0,${MAX_LENGTH}}?\\end\{\k<name>\}`,
].join("|");
/** "$5 and $10" and "5$ and 10$" are prices. */
const INLINE = String.raw`(?<![\d\\])\$(?:\\[^]|[^\\$\x60]){1,${MAX_LENGTH}}\$(?!\d)`;

const BLOCK_AHEAD = new RegExp(`(?:${DISPLAY})(?=[ \\t]*(?:\\n|$))`, "y");
const FORMULA_AHEAD = new RegExp(`${DISPLAY}|${INLINE}`, "y");
const TAG_OR_FORMULA = new RegExp(`<[a-z/][^<>]*>|${DISPLAY}|${INLINE}`, "gi");

const loadTemml = onDemand<typeof drawFormula>("formulas");

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

export function findFormulas(markdown: InstanceType<typeof MarkdownIt>): void {
  const marked = (source: string) =>
    `<span ${FORMULA} dir="ltr">${markdown.utils.escapeHtml(source)}</span>`;

  markdown.inline.ruler.before("escape", "formula", (state, silent) => {
    const source = matchAt(FORMULA_AHEAD, state.src, state.pos);
    if (!source || state.pos + source.length > state.posMax) return false;
    if (!silent) state.push("formula", "span", 0).content = source;
    state.pos += source.length;
    return true;
  });
  // As a block too, or one of its lines could pass for a list or a heading's underline.
  markdown.block.ruler.after(
    "fence",
    "formula",
    (state, first, last, silent) => {
      const start = (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0);
      const end = first + (matchAt(BLOCK_AHEAD, state.src, start)?.split("\n").length ?? 0);
      if (end === first || end > last) return false;
      if (silent) return true;
      const token = state.push("formula", "span", 0);
      token.content = state.getLines(first, end, state.blkIndent, false).trim();
      state.line = end;
      return true;
    },
    { alt: ["paragraph"] },
  );
  markdown.renderer.rules.formula = (tokens, at) => marked(tokens[at]?.content ?? "");
  markdown.renderer.rules.html_block = (tokens, at) => {
    const html = tokens[at]?.content ?? "";
    if (/<(?:pre|code|script|style)\b/i.test(html)) return html;
    return html.replace(TAG_OR_FORMULA, (found) => (found.startsWith("<") ? found : marked(found)));
  };
}

/** One that cannot be drawn stays as its source. */
export async function drawFormulas(root: ParentNode): Promise<void> {
  for (const place of root.querySelectorAll(`[${FORMULA}]`)) {
    const draw = await loadTemml();
    const source = place.textContent;
    const isDisplay = !/^\$[^$]/.test(source);
    const tex = source.replace(/^\$\$?|\$\$?$/g, "");
    const drawn = tex.length <= MAX_LENGTH && draw(tex, isDisplay);
    place.classList.toggle("formula", isDisplay);
    if (!drawn) continue;
    place.removeAttribute(FORMULA);
    place.replaceChildren(...drawn.childNodes);
  }
}
