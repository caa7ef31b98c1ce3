const MARGIN = 44;
/** In pixels to a unit of the layout. */
const MAX_SCALE = 240;
const MAX_FIT_SCALE = 80;
/** At this scale a state stands apart from its neighbours. */
const CLOSE_SCALE = 32;
/** A pointer that moves less than this has clicked, not dragged. */
const CLICK_SLOP = 4;

/** Which part of the layout is on the canvas, and the gestures that change it. */
export class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./layout.js").Layout} layout
   * @param {() => void} onChange
   */
  constructor(canvas, layout, onChange) {
    this.canvas = canvas;
    this.layout = layout;
    this.onChange = onChange;
    this.scale = 1;
    /** Where the layout's origin is on the canvas. */
    this.left = 0;
    this.top = 0;
    this.isFitted = true;
  }

  /** @param {number} node */
  x(node) {
    return this.left + this.layout.x[node] * this.scale;
  }

  /** @param {number} node */
  y(node) {
    return this.top + this.layout.y[node] * this.scale;
  }

  get fitScale() {
    const room = (/** @type {number} */ length) => Math.max(length - 2 * Math.min(MARGIN, length / 7), 1);
    const { width, height } = this.layout;
    return Math.min(
      room(this.canvas.clientWidth) / width,
      room(this.canvas.clientHeight) / height,
      MAX_FIT_SCALE,
    );
  }

  fit() {
    this.scale = this.fitScale;
    this.left = (this.canvas.clientWidth - this.layout.width * this.scale) / 2;
    this.top = this.canvas.clientHeight / 2;
    this.isFitted = true;
    this.onChange();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.left += right;
    this.top += down;
    this.isFitted = false;
    this.onChange();
  }

  /**
   * Zooms about a point of the canvas.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    const scale = Math.min(Math.max(this.scale * factor, this.fitScale / 2), MAX_SCALE);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.left - x) * growth, (this.top - y) * growth);
  }

  /**
   * Zooms about a node. On the way in it drifts to the middle, so that its neighbours stay in sight.
   * @param {number} factor
   * @param {number} node
   */
  zoomOn(factor, node) {
    this.reveal(node);
    this.zoom(factor, this.x(node), this.y(node));
    const [right, down] = this.toMiddle(node);
    if (factor > 1) this.pan(right / 2, down / 2);
  }

  /**
   * Comes near enough to a node to tell it from the others.
   * @param {number} node
   */
  closeIn(node) {
    if (this.scale >= CLOSE_SCALE / 4) return;
    this.zoom(CLOSE_SCALE / this.scale, this.x(node), this.y(node));
    const [right, down] = this.toMiddle(node);
    this.pan(right, down);
  }

  /** @param {number} node */
  toMiddle(node) {
    return [this.canvas.clientWidth / 2 - this.x(node), this.canvas.clientHeight / 2 - this.y(node)];
  }

  /**
   * Brings a node to the middle, if it is out of sight.
   * @param {number} node
   */
  reveal(node) {
    const { clientWidth, clientHeight } = this.canvas;
    const [right, down] = this.toMiddle(node);
    const isNear =
      Math.abs(right) < (clientWidth - MARGIN) / 2 && Math.abs(down) < (clientHeight - MARGIN) / 2;
    if (!isNear && !this.isFitted) this.pan(right, down);
  }

  /**
   * The node nearest to a point of the canvas, if one is close.
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    let [nearest, reach] = [-1, Math.max(12, this.scale / 2) ** 2];
    for (let node = 0; node < this.layout.x.length; node++) {
      const distance = (this.x(node) - x) ** 2 + (this.y(node) - y) ** 2;
      if (distance < reach) [nearest, reach] = [node, distance];
    }
    return nearest < 0 ? null : nearest;
  }

  /**
   * Follows the wheel, drags and pinches.
   * @param {(x: number, y: number) => void} onClick
   */
  listen(onClick) {
    const { canvas } = this;
    /** @type {Map<number, {x: number, y: number}>} */
    const pointers = new Map();
    let travel = 0;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      travel = pointers.size > 1 ? CLICK_SLOP : 0;
    });
    canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
      const last = pointers.get(pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((pointer) => pointer !== last);
      pointers.set(pointerId, { x, y });
      travel += Math.hypot(x - last.x, y - last.y);
      if (other) {
        const before = Math.max(Math.hypot(last.x - other.x, last.y - other.y), 1);
        this.zoom(Math.hypot(x - other.x, y - other.y) / before, other.x, other.y);
      } else if (travel >= CLICK_SLOP) {
        this.pan(x - last.x, y - last.y);
      }
    });
    canvas.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && travel < CLICK_SLOP) onClick(event.offsetX, event.offsetY);
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }
}
