import type { Config } from "vega-lite";

const INK = "currentColor";

/** Text and lines take the colour of the text around them, so one drawing suits light and dark. */
export function theme(font: string, size: number): Config {
  const labels = { labelColor: INK, labelFontSize: size, labelOpacity: 0.85 };
  const titles = { titleColor: INK, titleFontSize: size, titleFontWeight: 500 } as const;
  return {
    font,
    background: "transparent",
    view: { stroke: null },
    axis: {
      ...labels,
      ...titles,
      titlePadding: 10,
      labelPadding: 4,
      labelSeparation: 6,
      domainColor: INK,
      domainOpacity: 0.35,
      tickColor: INK,
      tickOpacity: 0.35,
      gridColor: INK,
      gridOpacity: 0.09,
    },
    legend: { ...labels, ...titles },
    header: { labelColor: INK, labelFontSize: size, ...titles },
    title: { color: INK, subtitleColor: INK, fontSize: size + 1, anchor: "start" },
    text: { color: INK, fontSize: size },
    rule: { color: INK },
  };
}
