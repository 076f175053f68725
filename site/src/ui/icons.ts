const PATHS = {
  run: "M5 3.2v9.6l8-4.8z",
  stop: "M4.2 4.2h7.6v7.6H4.2z",
  reset: "M2.8 2.8v3.4h3.4M3 6.2a5.3 5.3 0 1 1-.1 3.2",
  copy: "M5.8 5.8h7.4v7.4H5.8zM10.2 3.6v-.8H2.8v7.4h.8",
  check: "M3 8.5l3.2 3.2L13 4.5",
  download: "M8 2.5v7.5M4.8 7L8 10.2 11.2 7M3 13.2h10",
  table: "M2.5 3.2h11v9.6h-11zM2.5 6.6h11M6.5 6.6v6.2",
  code: "M5.2 4.5L1.8 8l3.4 3.5M10.8 4.5L14.2 8l-3.4 3.5",
  up: "M8 13V3M3.8 7.2L8 3l4.2 4.2",
  down: "M8 3v10M3.8 8.8L8 13l4.2-4.2",
  add: "M8 3v10M3 8h10",
  text: "M3.2 5V3.2h9.6V5M8 3.2v9.6M6 12.8h4",
  delete: "M2.8 4.4h10.4M6.2 4.2V2.6h3.6v1.6M4.2 4.6l.6 8.8h6.4l.6-8.8",
};
const FILLED = ["run", "stop"];
const SVG = "http://www.w3.org/2000/svg";

export type IconName = keyof typeof PATHS;

/** An ornament beside a label: screen readers skip it. */
export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  const attributes = {
    class: "icon",
    viewBox: "0 0 16 16",
    fill: FILLED.includes(name) ? "currentColor" : "none",
    stroke: "currentColor",
    "stroke-width": "1.4",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    "aria-hidden": "true",
  };
  for (const [key, value] of Object.entries(attributes)) svg.setAttribute(key, value);
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
