import { RULER_HEIGHT } from "./ruler.js";
import { clip, graphemes } from "./text.js";

/** With more nodes than this in sight, none has a label. */
const MAX_LABELS = 300;
/** In graphemes: more than the widest screen holds. */
const MAX_LABEL_LENGTH = 600;
const LINE_HEIGHT = 12;
/** Much wider than a space, so that two labels do not read as one. */
const LABEL_GAP = 14;
const EDGE_GAP = 4;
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
      if (this.isCrowded(nodes[place], nodes)) continue;
      const text = clip(graph.label(nodes[place]), MAX_LABEL_LENGTH);
      const { width } = pen.measureText(text);
      const slot = this.slotsBeside(disc).find(({ left, right }) => right - left >= width);
      if (slot) this.put(text, slot);
      else rest.push({ text, disc });
    }
    for (const { text, disc } of rest) {
      const [slot] = this.slotsBeside(disc).sort((a, b) => b.right - b.left - (a.right - a.left));
      const room = slot ? Math.min(slot.right - slot.left, this.shareOf(disc, discs)) : 0;
      if (room >= MIN_CLIPPED_WIDTH) this.put(this.shortened(text, room), slot);
    }
  }

  /**
   * Whether another node is so near that a label might be taken for its own.
   * @param {number} node
   * @param {number[]} nodes
   */
  isCrowded(node, nodes) {
    const { x, y } = this.camera.layout;
    const reach = (LINE_HEIGHT / this.camera.scale) ** 2;
    return nodes.some(
      (other) => other !== node && (x[other] - x[node]) ** 2 + (y[other] - y[node]) ** 2 < reach,
    );
  }

  /**
   * The free stretches under, over, after and before a disc.
   * @param {Box} disc
   */
  slotsBeside(disc) {
    const [x, level] = [(disc.left + disc.right) / 2, (disc.top + disc.bottom - LINE_HEIGHT) / 2];
    const slots = [];
    for (const top of [disc.bottom + 2, disc.top - 2 - LINE_HEIGHT]) {
      // Only the canvas's edge may push a label aside, or it would drift under another disc.
      const reach = Math.min(...this.roomAround(x, top, disc));
      slots.push({ left: x - reach, right: x + reach, top, near: x });
    }
    const [after, before] = [disc.right + EDGE_GAP, disc.left - EDGE_GAP];
    slots.push(
      { left: after, right: after + this.roomAround(after, level, disc)[1], top: level, near: after },
      { left: before - this.roomAround(before, level, disc)[0], right: before, top: level, near: before },
    );
    const [first, last] = [EDGE_GAP, this.width - EDGE_GAP];
    return slots
      .filter(
        ({ top, near }) =>
          near >= first && near <= last && top >= RULER_HEIGHT && top + LINE_HEIGHT <= this.height,
      )
      .map((slot) => ({ ...slot, left: Math.max(slot.left, first), right: Math.min(slot.right, last) }));
  }

  /**
   * How far a line of text is free to the left and to the right of `x`.
   * @param {number} x
   * @param {number} top
   * @param {Box} own The disc that the text is for.
   */
  roomAround(x, top, own) {
    let [left, right] = [Infinity, Infinity];
    for (const box of this.taken) {
      if (box === own || box.bottom <= top || box.top >= top + LINE_HEIGHT) continue;
      if (box.right < x) left = Math.min(left, x - box.right - LABEL_GAP);
      else if (box.left > x) right = Math.min(right, box.left - x - LABEL_GAP);
      else return [0, 0];
    }
    return [left, right];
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
