import { RULER_HEIGHT } from "./ruler.js";
import { clip, graphemes } from "./text.js";

/** With more nodes than this in sight, none has a label. */
const MAX_LABELS = 300;
/** In graphemes: more than the widest screen holds. */
const MAX_LABEL_LENGTH = 600;
const LINE_HEIGHT = 12;
const LABEL_GAP = 4;
/** In pixels. Less of a label than this says nothing. */
const MIN_CLIPPED_WIDTH = 56;

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/**
 * A free stretch of a line, and the x that a label on it keeps as near to as it can.
 * @typedef {{left: number, right: number, top: number, near: number}} Slot
 */

/** Writes the nodes' labels wherever there is room beside them. */
export class Labels {
  /**
   * @param {import("./graph.js").Graph} graph
   * @param {import("./camera.js").Camera} camera
   * @param {CanvasRenderingContext2D} pen
   */
  constructor(graph, camera, pen) {
    this.graph = graph;
    this.camera = camera;
    this.pen = pen;
    /** @type {Box[]} The discs and labels of this frame. */
    this.taken = [];
    this.width = 0;
    this.height = 0;
  }

  /**
   * @param {Uint32Array} inSight
   * @param {number | null} chosen It has the first pick of the room.
   * @param {number} radius
   * @param {string} colour
   */
  write(inSight, chosen, radius, colour) {
    if (inSight.length > MAX_LABELS) return;
    const { camera, graph, pen } = this;
    [this.width, this.height] = [camera.canvas.clientWidth, camera.canvas.clientHeight];
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [colour, "#fff", 3, "round"];
    pen.textAlign = "left";
    const nodes = [...inSight].sort((a, b) => Number(b === chosen) - Number(a === chosen));
    const discs = nodes.map((node) => {
      const [x, y, reach] = [camera.x(node), camera.y(node), radius + (node === chosen ? 6 : 1)];
      return { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach };
    });
    this.taken = [...discs];

    // Whole labels go first, so that a clipped one never takes their room.
    const rest = [];
    for (const [place, disc] of discs.entries()) {
      const text = clip(graph.label(nodes[place]), MAX_LABEL_LENGTH);
      const { width } = pen.measureText(text);
      const slot = this.slotsBeside(disc).find(({ left, right }) => right - left >= width);
      if (slot) this.put(text, slot);
      else rest.push({ text, disc });
    }
    for (const { text, disc } of rest) {
      // A clipped label takes no more than its share of a row.
      const [slot] = this.slotsBeside(disc).sort((a, b) => b.right - b.left - (a.right - a.left));
      const room = slot ? Math.min(slot.right - slot.left, this.shareOf(disc, discs)) : 0;
      if (room >= MIN_CLIPPED_WIDTH) this.put(this.shortened(text, room), slot);
    }
  }

  /**
   * The free stretches under, over, after and before a disc.
   * @param {Box} disc
   */
  slotsBeside({ left, right, top, bottom }) {
    const [x, level] = [(left + right) / 2, (top + bottom - LINE_HEIGHT) / 2];
    return [
      this.slotAt(x, bottom + 2),
      this.slotAt(x, top - 2 - LINE_HEIGHT),
      this.slotAt(right + LABEL_GAP + 1, level),
      this.slotAt(left - LABEL_GAP - 1, level),
    ].filter((slot) => slot !== null);
  }

  /**
   * @param {number} near
   * @param {number} top
   * @returns {Slot | null}
   */
  slotAt(near, top) {
    let [left, right] = [LABEL_GAP, this.width - LABEL_GAP];
    if (near < left || near > right || top < RULER_HEIGHT || top + LINE_HEIGHT > this.height) return null;
    for (const box of this.taken) {
      if (box.bottom <= top || box.top >= top + LINE_HEIGHT) continue;
      if (box.right + LABEL_GAP <= near) left = Math.max(left, box.right + LABEL_GAP);
      else if (box.left - LABEL_GAP >= near) right = Math.min(right, box.left - LABEL_GAP);
      else return null;
    }
    return { left, right, top, near };
  }

  /**
   * The width that leaves the next disc of the row as much, with labels under and over in turn.
   * @param {Box} disc
   * @param {Box[]} discs
   */
  shareOf(disc, discs) {
    const row = discs.filter((other) => other !== disc && other.top < disc.bottom && other.bottom > disc.top);
    return 2 * Math.min(...row.map((other) => Math.abs(other.left - disc.left))) - 2 * LABEL_GAP;
  }

  /**
   * @param {string} text
   * @param {number} width
   */
  shortened(text, width) {
    // No grapheme to speak of is under three pixels wide.
    const parts = graphemes(text, width / 3);
    const head = (/** @type {number} */ count) => `${parts.slice(0, count).join("")}…`;
    let [fits, tooMany] = [0, parts.length];
    while (tooMany - fits > 1) {
      const count = (fits + tooMany) >> 1;
      if (this.pen.measureText(head(count)).width <= width) fits = count;
      else tooMany = count;
    }
    return head(fits);
  }

  /**
   * @param {string} text
   * @param {Slot} slot
   */
  put(text, slot) {
    const { width } = this.pen.measureText(text);
    const left = Math.min(Math.max(slot.near - width / 2, slot.left), slot.right - width);
    this.taken.push({ left, right: left + width, top: slot.top, bottom: slot.top + LINE_HEIGHT });
    this.pen.strokeText(text, left, slot.top + LINE_HEIGHT - 2);
    this.pen.fillText(text, left, slot.top + LINE_HEIGHT - 2);
  }
}
