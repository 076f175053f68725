/** Removes the blank lines around code and the indentation that the page's markup gave it. */
export function dedent(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  const filled = (line: string) => line.trim() !== "";
  const code = lines.slice(lines.findIndex(filled), lines.findLastIndex(filled) + 1);
  let margin = code[0]?.match(/^[ \t]*/)?.[0] ?? "";
  for (const line of code.filter(filled))
    while (!line.startsWith(margin)) margin = margin.slice(0, -1);
  return code
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : ""))
    .join("\n")
    .trimEnd();
}

/** The code written in an element: a `<pre>` or `<script>` in it, or else its own text. */
export function sourceIn(element: Element): string {
  const wrapper = element.querySelector(":is(pre, script):not(:scope > [slot], :scope > [slot] *)");
  if (wrapper) return dedent(wrapper.textContent);
  const own = [...element.childNodes].filter(
    (node) => node instanceof Text || (node instanceof Element && !node.slot),
  );
  return dedent(own.map((node) => node.textContent).join(""));
}
