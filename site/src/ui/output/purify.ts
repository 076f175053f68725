import DOMPurify from "dompurify";

/** Every way that CSS can name a file. An escape could spell one, so escapes count too. */
const CSS_LOAD = /url\((?!\s*['"]?#)|image(-set)?\(|src\(|@import|\\/i;
const ADDRESSES = ["src", "srcset", "href", "xlink:href", "poster", "background", "ping"];
const PROSE = ["alt", "title"];
const LOCAL = /^(#|data:image\/)/;
const FORBIDDEN = ["form", "dialog", "audio", "video", "source", "track", "template"];

function loads(element: Element, { name, value }: Attr): boolean {
  if (element.localName === "a" && name === "href") return false;
  if (ADDRESSES.includes(name)) return name === "srcset" || !LOCAL.test(value);
  return !PROSE.includes(name) && CSS_LOAD.test(value);
}

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  for (const attribute of [...element.attributes])
    if (loads(element, attribute)) element.removeAttributeNode(attribute);
  if (element.localName === "style" && CSS_LOAD.test(element.textContent)) element.textContent = "";
  if (element.matches("a[href]:not([href^='#'])")) {
    element.setAttribute("target", "_blank");
    element.setAttribute("rel", "noopener noreferrer");
  }
});

export function purify(html: string, keepStyles: boolean): DocumentFragment {
  const clean = DOMPurify.sanitize(html, {
    RETURN_DOM_FRAGMENT: true,
    // Without it, a leading <style> is parsed into the head and dropped.
    FORCE_BODY: true,
    FORBID_TAGS: keepStyles ? FORBIDDEN : [...FORBIDDEN, "style"],
    FORBID_ATTR: keepStyles ? ["popover"] : ["popover", "style", "slot"],
    SANITIZE_NAMED_PROPS: !keepStyles,
  });
  return clean ?? new DocumentFragment();
}
