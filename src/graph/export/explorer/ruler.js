export const RULER_HEIGHT = 22;
const RULER_GAP = 8;

/**
 * Writes each layer's depth over the middle of what is in sight of it.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./camera.js").Camera} camera
 * @param {string} colour
 */
export function writeRuler(pen, { canvas, layout, left, scale }, colour) {
  const width = canvas.clientWidth;
  pen.fillStyle = "#ffffffe0";
  pen.fillRect(0, 0, width, RULER_HEIGHT);
  [pen.fillStyle, pen.textAlign] = [colour, "center"];
  let free = 0;
  layout.spans.forEach(([first, last], depth) => {
    const from = Math.max(left + (first - 0.5) * scale, 0);
    const to = Math.min(left + (last + 0.5) * scale, width);
    if (to <= Math.max(from, free)) return;
    const text = free === 0 ? `depth ${depth}` : `${depth}`;
    const half = pen.measureText(text).width / 2 + RULER_GAP / 2;
    const x = Math.min(Math.max((from + to) / 2, half), width - half);
    if (x - half < free) return;
    pen.fillText(text, x, 15);
    free = x + half + RULER_GAP / 2;
  });
}
