/**
 * Markdown as markup, if that stays in proportion. A few kilobytes can ask for millions of elements:
 * a table's short rows are filled out, a link is copied to each use, and a browser reopens every
 * unclosed <b> in each new paragraph.
 */
import MarkdownIt from "markdown-it";
import { FORMULA, findFormulas } from "../formulas/notes";
import { sanitize } from "../output/sanitize";

/** In elements. */
export const MAX_CELL_PARTS = 20_000;
export const MAX_PAGE_PARTS = 60_000;
const MAX_DEPTH = 50;
/** How many characters of attributes, or reopened tags, each character of source may lead to. */
const GROWTH = 20;

/** The tags that a browser reopens. It limits only those that are identical. */
const REOPENED_TAG = /<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]/gi;
/** A few lines of SVG can take minutes to paint, and no count of its elements shows that. */
const RASTER_PICTURE = /^data:image\/(?:png|jpe?g|gif|webp|avif|bmp)[;,]/i;

type Measured = { html: string | null; parts: number };

class TooLarge extends Error {}

class Allowance {
  spent = 0;

  constructor(private readonly limit: number) {}

  spend(amount: number): void {
    this.spent = Math.min(this.spent + amount, this.limit + 1);
    if (this.spent > this.limit) throw new TooLarge();
  }
}

const markdown = new MarkdownIt({ html: true });
findFormulas(markdown);
for (const parser of [markdown.block, markdown.inline]) {
  const { push } = parser.State.prototype;
  parser.State.prototype.push = function (type, tag, nesting) {
    if (tag && nesting >= 0) (this.env.tags as Allowance).spend(1);
    return push.call(this, type, tag, nesting);
  };
}

/**
 * `html` is null where the text needs more than its share, or than the `room` left on the page.
 * `parts` is what it takes of that room, even then: finding out was as much work.
 */
export function toHtml(source: string, room: number): Measured {
  return measured(source, room, (tags) => markdown.render(source, { tags }));
}

/** The same for any markup. */
export function measured(
  source: string,
  room: number,
  render = (_: Allowance) => source,
): Measured {
  const limit = Math.min(source.length + MAX_DEPTH, MAX_CELL_PARTS, room);
  const [tags, parts] = [new Allowance(limit), new Allowance(limit)];
  const growth = () => new Allowance(GROWTH * (source.length + MAX_DEPTH));
  try {
    const html = render(tags);
    const tagCount = html.split("<").length - 1;
    new Allowance(2 * limit).spend(tagCount);
    growth().spend((html.match(REOPENED_TAG)?.length ?? 0) * tagCount);
    // Such a document runs nothing and loads nothing.
    const parsed = new DOMParser().parseFromString(`<body>${html}`, "text/html");
    measure(parsed.body, MAX_DEPTH, parts, growth());
    return { html, parts: parts.spent };
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    return { html: null, parts: Math.max(tags.spent, parts.spent) };
  }
}

function measure(parent: Element, depth: number, parts: Allowance, characters: Allowance): void {
  const { children } = parent instanceof HTMLTemplateElement ? parent.content : parent;
  for (const element of children) {
    // A form's fields can take the names of its properties, and hide its children from this count.
    if (depth === 0 || element instanceof HTMLFormElement) throw new TooLarge();
    // A cell or column that spans many is laid out as many.
    const { colSpan, span } = element as { colSpan?: number; span?: number };
    parts.spend(colSpan ?? span ?? 1);
    if (element.hasAttribute(FORMULA)) parts.spend(Math.floor(element.textContent.length / 2));
    for (const { name, value } of element.attributes) characters.spend(name.length + value.length);
    measure(element, depth - 1, parts, characters);
  }
}

export async function toFragment(html: string): Promise<DocumentFragment> {
  const fragment = await sanitize(html);
  // Imported text must not pass for the page's own buttons or messages.
  for (const name of ["class", "data-run"])
    for (const element of fragment.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  for (const element of fragment.querySelectorAll("svg")) element.remove();
  for (const element of fragment.querySelectorAll("marquee"))
    element.replaceWith(...element.childNodes);
  for (const name of ["src", "background"])
    for (const element of fragment.querySelectorAll(`[${name}]`))
      if (!RASTER_PICTURE.test(element.getAttribute(name) ?? "")) element.removeAttribute(name);
  for (const block of fragment.children)
    if (!block.matches("pre")) block.setAttribute("dir", "auto");
  return fragment;
}
