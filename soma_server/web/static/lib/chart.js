// Stacked columns over time. Widths are percentages, so text keeps its size on any screen.

import { h, svg } from "./dom.js";
import { sum } from "./format.js";
import { table } from "./parts.js";

const HEIGHT = 150;
const LINES = 4;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** A round step of which `LINES` reach `most`. */
function stepFor(most, least) {
  const rough = Math.max(most / LINES, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((times) => times * power >= rough * 0.999999);
}

/** `series` are `[tone, name, value of a bucket]`, and a bucket has a `label`. */
export function columns({ title, buckets, series, format, least }) {
  const total = (bucket) => sum(series, ([, , value]) => value(bucket));
  const step = stepFor(Math.max(...buckets.map(total)), least);
  const y = (amount) => HEIGHT - (HEIGHT * amount) / (step * LINES);
  const slot = 100 / buckets.length;
  const every = Math.ceil(buckets.length / 4);


  const tick = (amount) => (amount >= 1000 ? format(amount).replace(/[\d,.]+/, COMPACT.format(amount)) : format(amount));
  const grid = Array.from({ length: LINES + 1 }, (_, line) => [
    svg("line", { x1: 0, x2: "100%", y1: y(line * step), y2: y(line * step) }),
    svg("text", { x: -8, y: y(line * step) + 4, "text-anchor": "end" }, tick(line * step)),
  ]);
  const drawn = buckets.map((bucket, index) => {
    let below = 0;
    const parts = series.map(([tone, , value]) => {
      const top = y((below += value(bucket)));
      const place = { x: `${slot * (index + 0.14)}%`, width: `${slot * 0.72}%`, y: top, height: y(below - value(bucket)) - top };
      return svg("rect", { ...place, rx: 1.5, "data-tone": tone });
    });
    const labelled = (buckets.length - 1 - index) % every === 1;
    return svg(
      "g",
      svg("title", `${bucket.label}: ${format(total(bucket))}`),
      svg("rect", { class: "slot", x: `${slot * index}%`, width: `${slot}%`, y: 0, height: HEIGHT }),
      parts,
      labelled && svg("text", { x: `${slot * (index + 0.5)}%`, y: HEIGHT + 18, "text-anchor": "middle" }, bucket.label),
    );
  });
  const figures = series.map(([, name, value]) => [name, (bucket) => format(value(bucket)), "number"]);
  return h(
    "div.chart",
    svg("svg", { role: "img", "aria-label": `${title}: ${format(sum(buckets, total))} in all`, height: HEIGHT + 22 }, grid, drawn),
    h("details", h("summary", "Figures"), table([["From", (bucket) => bucket.label], ...figures], buckets.filter(total))),
  );
}
