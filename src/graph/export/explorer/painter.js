import { PALETTE, shadesOf } from "./colours.js";
import { Labels } from "./labels.js";
import { writeRuler } from "./ruler.js";

/** With more nodes than this in sight they are set as pixels, which costs far less than discs. */
const MAX_DISCS = 2500;
/** More edges than this in sight are a blur, and slow to draw. */
const MAX_EDGES = 2500;
const MAX_EDGE_PIXELS = 150_000;
const MAX_RINGS = 300;

/** Draws the graph. The work for one frame is bounded at every zoom. */
export class Painter {
  /**
   * @param {import("./graph.js").Graph} graph
   * @param {import("./camera.js").Camera} camera
   */
  constructor(graph, camera) {
    this.graph = graph;
    this.camera = camera;
    this.pen = /** @type {CanvasRenderingContext2D} */ (camera.canvas.getContext("2d"));
    this.labels = new Labels(graph, camera, this.pen);
    this.shades = shadesOf(graph);
    this.pixelColours = new Uint32Array(Uint8Array.from(PALETTE.flatMap((rgb) => [...rgb, 255])).buffer);
    this.image = new ImageData(1, 1);
    this.inSight = new Uint32Array(graph.size);
    this.theme = getComputedStyle(document.documentElement);
    this.width = 0;
    this.height = 0;
    this.radius = 0;
  }

  /** @param {number | null} chosen */
  paint(chosen) {
    const { graph, pen } = this;
    const nodes = this.beginFrame();
    if (nodes.length > MAX_DISCS) {
      this.setPixels(nodes);
    } else {
      const edges = this.edgesFrom(nodes, Infinity) ?? this.edgesFrom(nodes, this.camera.scale) ?? [];
      this.strokeEdges(edges, edges.length > 300 ? "#ced4da" : "#adb5bd", 1);
    }
    if (chosen !== null) this.strokeEdges(graph.edgesFrom(chosen), this.colour("ink"), 1.5);
    this.strokeEdges(graph.data.path?.edges ?? [], this.colour("path"), 2.5);
    if (nodes.length <= MAX_DISCS) this.fillDiscs(nodes);

    const ring = Math.max(this.radius + 1.5, 4);
    this.strokeRings(
      nodes.filter((node) => graph.isGoal(node)),
      ring,
      this.colour("goal"),
    );
    this.strokeRings(
      nodes.filter((node) => graph.isStart(node)),
      ring,
      this.colour("start"),
    );
    if (chosen !== null) this.strokeRings([chosen], ring + 4, this.colour("ink"));
    pen.font = "11px system-ui, sans-serif";
    this.labels.write(nodes, chosen, this.radius, this.colour("ink"));
    writeRuler(pen, this.camera, this.colour("faint"));
  }

  /** @param {string} name */
  colour(name) {
    return this.theme.getPropertyValue(`--${name}`);
  }

  /** Clears the canvas, and gives the nodes in sight. */
  beginFrame() {
    const { camera, pen } = this;
    const { canvas, scale } = camera;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [wide, high] = [this.width, this.height].map((length) =>
      Math.max(Math.round(length * devicePixelRatio), 1),
    );
    if (this.image.width !== wide || this.image.height !== high) {
      [canvas.width, canvas.height] = [wide, high];
      this.image = new ImageData(wide, high);
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    this.radius = Math.min(Math.max(0.34 * scale, 1.5), 11);

    let count = 0;
    for (let node = 0; node < this.graph.size; node++) {
      if (this.isNearSight(camera.x(node), camera.y(node), scale)) this.inSight[count++] = node;
    }
    return this.inSight.subarray(0, count);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} margin
   */
  isNearSight(x, y, margin) {
    return x > -margin && x < this.width + margin && y > -margin && y < this.height + margin;
  }

  /** @param {Uint32Array} nodes */
  setPixels(nodes) {
    const { camera, image } = this;
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    // These are calls into the browser, too slow for the inner loop.
    const [ratio, wide, high] = [devicePixelRatio, image.width, image.height];
    const pitch = camera.scale * ratio;
    // Below a few pixels, gaps between the squares would only make stripes.
    const side = Math.ceil(pitch < 3 ? 2 * pitch : Math.min(pitch, 0.7 * pitch + 1));
    for (const node of nodes) {
      const left = Math.round(camera.x(node) * ratio - side / 2);
      const top = Math.round(camera.y(node) * ratio - side / 2);
      const [right, bottom] = [Math.min(left + side, wide), Math.min(top + side, high)];
      const colour = this.pixelColours[this.shades[node]];
      for (let row = Math.max(top, 0); row < bottom; row++) {
        for (let column = Math.max(left, 0); column < right; column++) pixels[row * wide + column] = colour;
      }
    }
    this.pen.putImageData(image, 0, 0);
  }

  /** @param {Uint32Array} nodes */
  fillDiscs(nodes) {
    const { camera, pen } = this;
    const styles = PALETTE.map((rgb) => `rgb(${rgb})`);
    for (const node of nodes) {
      pen.fillStyle = styles[this.shades[node]];
      pen.beginPath();
      pen.arc(camera.x(node), camera.y(node), this.radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /**
   * The edges from these nodes to within `reach` of the canvas, unless they are too many or too long.
   * @param {Uint32Array} nodes
   * @param {number} reach
   */
  edgesFrom(nodes, reach) {
    const { camera, graph } = this;
    const edges = [];
    let length = 0;
    for (const node of nodes) {
      for (const edge of graph.edgesFrom(node)) {
        const [x, y] = [camera.x(graph.targets[edge]), camera.y(graph.targets[edge])];
        if (!this.isNearSight(x, y, reach)) continue;
        length += Math.min(Math.hypot(x - camera.x(node), y - camera.y(node)), this.width);
        if (edges.push(edge) > MAX_EDGES || length > MAX_EDGE_PIXELS) return null;
      }
    }
    return edges;
  }

  /**
   * @param {number[] | Uint32Array} edges
   * @param {string} colour
   * @param {number} width
   */
  strokeEdges(edges, colour, width) {
    const { camera, graph, pen } = this;
    [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [colour, colour, width];
    // Of very many edges, only those in sight count, and then only every few.
    const shown = edges.filter((edge) => {
      const [source, target] = [camera.x(graph.sources[edge]), camera.x(graph.targets[edge])];
      return Math.max(source, target) > 0 && Math.min(source, target) < this.width;
    });
    const stride = Math.ceil(shown.length / MAX_EDGES);
    for (let place = 0; place < shown.length; place += stride) {
      this.strokeEdge(graph.sources[shown[place]], graph.targets[shown[place]]);
    }
  }

  /**
   * @param {number} source
   * @param {number} target
   */
  strokeEdge(source, target) {
    const { camera, pen, radius } = this;
    const [x0, y0, x1, y1] = [camera.x(source), camera.y(source), camera.x(target), camera.y(target)];
    pen.beginPath();
    if (source === target) {
      pen.arc(x0, y0 - radius, 0.8 * radius, 0, 2 * Math.PI);
      pen.stroke();
      return;
    }
    // A straight edge within a column, or back over a layer, would run through other nodes.
    const bend = x0 === x1 || this.graph.depth(target) < this.graph.depth(source) - 1 ? 0.2 : 0;
    const [viaX, viaY] = [(x0 + x1) / 2 + (y1 - y0) * bend, (y0 + y1) / 2 - (x1 - x0) * bend];
    pen.moveTo(x0, y0);
    pen.quadraticCurveTo(viaX, viaY, x1, y1);
    pen.stroke();
    if (radius < 6) return;

    const angle = Math.atan2(y1 - viaY, x1 - viaX);
    const [tipX, tipY] = [x1 - radius * Math.cos(angle), y1 - radius * Math.sin(angle)];
    const size = 5 + 2 * pen.lineWidth;
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [angle - 0.4, angle + 0.4])
      pen.lineTo(tipX - size * Math.cos(side), tipY - size * Math.sin(side));
    pen.fill();
  }

  /**
   * @param {number[] | Uint32Array} nodes
   * @param {number} radius
   * @param {string} colour
   */
  strokeRings(nodes, radius, colour) {
    const { camera, pen } = this;
    if (nodes.length > MAX_RINGS) return;
    [pen.strokeStyle, pen.lineWidth] = [colour, 2];
    for (const node of nodes) {
      pen.beginPath();
      pen.arc(camera.x(node), camera.y(node), radius, 0, 2 * Math.PI);
      pen.stroke();
    }
  }
}
