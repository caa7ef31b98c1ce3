/** From near a goal to far from one. Lightness falls all the way, so it reads without colour too. */
const STOPS = [
  [247, 213, 51],
  [110, 201, 96],
  [33, 150, 141],
  [54, 92, 141],
  [68, 20, 96],
];
const SHADES = 48;
const NO_GOAL = [195, 201, 207];

/** Red, green and blue of each shade, and last of a state with no goal in reach. */
export const PALETTE = Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / (SHADES - 1)) * (STOPS.length - 1);
  const low = Math.min(Math.floor(place), STOPS.length - 2);
  return STOPS[low].map((from, channel) =>
    Math.round(from + (STOPS[low + 1][channel] - from) * (place - low)),
  );
}).concat([NO_GOAL]);

export const RAMP = `linear-gradient(to right, ${STOPS.map((stop) => `rgb(${stop})`)})`;

/**
 * Each node's index into the palette.
 * @param {import("./graph.js").Graph} graph
 */
export function shadesOf(graph) {
  const dearest = Math.max(graph.data.costs.length - 1, 1);
  return new Uint8Array(graph.size).map((_, node) => {
    const rank = graph.costRank(node);
    return rank === null ? SHADES : Math.round((rank / dearest) * (SHADES - 1));
  });
}
