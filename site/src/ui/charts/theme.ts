import type { Config } from "vega-lite";

/** Text and lines are drawn in one ink, at several strengths. */
export function theme(font: string, size: number, ink: string): Config {
  const labels = { labelColor: ink, labelFontSize: size, labelOpacity: 0.85 };
  const titles = { titleColor: ink, titleFontSize: size, titleFontWeight: 500 } as const;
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
      domainColor: ink,
      domainOpacity: 0.35,
      tickColor: ink,
      tickOpacity: 0.35,
      gridColor: ink,
      gridOpacity: 0.09,
    },
    legend: { ...labels, ...titles },
    header: { labelColor: ink, labelFontSize: size, ...titles },
    title: { color: ink, subtitleColor: ink, fontSize: size + 1, anchor: "start" },
    text: { color: ink, fontSize: size },
    rule: { color: ink },
  };
}
