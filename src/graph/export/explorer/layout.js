/** The shape to aim for: width over height. */
const ASPECT = 1.15;
/** A layer of up to this many states stays in one column. */
const MIN_ROWS = 40;
const MIN_GAP = 1;
const MAX_GAP = 8;

/**
 * Neighbours in a column are one unit apart, and y = 0 is the middle.
 * @typedef {object} Layout
 * @property {Float64Array} x
 * @property {Float64Array} y
 * @property {[left: number, right: number][]} spans The first and last column of each layer.
 * @property {number} width
 * @property {number} height
 */

/**
 * Puts depth from left to right. A wide layer becomes a block of columns, sorted by cost to a goal.
 * @param {import("./graph.js").Graph} graph
 * @returns {Layout}
 */
export function layOut(graph) {
  const { layers, size } = graph;
  const widest = layers.reduce((a, b) => Math.max(a, b), 1);
  const columnsOf = (/** @type {number} */ rows) =>
    layers.reduce((sum, count) => sum + Math.ceil(count / rows), 0);
  let rows = MIN_ROWS;
  while (rows < widest && 1.25 * columnsOf(rows) + layers.length * MIN_GAP > rows * ASPECT) {
    rows = Math.ceil(rows * 1.05);
  }
  rows = Math.min(rows, widest);
  const spare = (rows * ASPECT - columnsOf(rows)) / Math.max(layers.length - 1, 1);
  const gap = Math.min(Math.max(spare, MIN_GAP), MAX_GAP);
  // A long thin graph has height to spare, which keeps its edges apart.
  const width = Math.max(columnsOf(rows) + (layers.length - 1) * gap - 1, 0);
  const pitch = rows < widest ? 1 : Math.min(Math.max(width / ASPECT / rows, 1), 2.5);

  const x = new Float64Array(size);
  const y = new Float64Array(size);
  const rank = (/** @type {number} */ node) => graph.costRank(node) ?? size;
  /** @type {Layout["spans"]} */
  const spans = [];
  let [first, left] = [0, 0];
  for (const count of layers) {
    const columns = Math.ceil(count / rows);
    const height = Math.ceil(count / columns);
    // Breadth-first order keeps a state near its parent, which matters while edges can be told apart.
    const nodes = Array.from({ length: count }, (_, place) => first + place);
    if (rows < widest) nodes.sort((a, b) => rank(a) - rank(b));
    for (const [place, node] of nodes.entries()) {
      x[node] = left + (place % columns);
      y[node] = (Math.floor(place / columns) - (height - 1) / 2) * pitch;
    }
    spans.push([left, left + columns - 1]);
    first += count;
    left += columns + gap;
  }
  return { x, y, spans, width, height: (rows - 1) * pitch };
}
