import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { Graph } from "./graph.js";
import { layOut } from "./layout.js";
import { Painter } from "./painter.js";
import { showOverview, showState, showStep } from "./panel.js";

const ZOOM_STEP = 1.6;

const graph = new Graph(JSON.parse(byId("graph").textContent ?? ""));
const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
const camera = new Camera(canvas, layOut(graph), repaint);
const painter = new Painter(graph, camera);

/** @type {number | null} */
let chosen = null;
/** The last step of the solution that was shown. */
let step = 0;
let isFramePending = false;

function repaint() {
  if (isFramePending) return;
  isFramePending = true;
  requestAnimationFrame(() => {
    isFramePending = false;
    painter.paint(chosen);
  });
}

/** @param {number} node */
function choose(node) {
  chosen = node;
  const place = graph.path.indexOf(node);
  if (place >= 0) step = place;
  showState(graph, node, choose);
  showStep(graph, step, place >= 0);
  camera.reveal(node);
  repaint();
}

/**
 * Moves along the solution. From off the path, it first goes back to where it left.
 * @param {number} steps
 */
function advance(steps) {
  const { path } = graph;
  if (path.length === 0) return;
  const isReturning = chosen !== path[step] && Number.isFinite(steps);
  choose(path[isReturning ? step : Math.min(Math.max(step + steps, 0), path.length - 1)]);
}

/** @type {[button: string | null, keys: string[], act: () => void][]} */
const CONTROLS = [
  ["next", ["ArrowRight", "ArrowDown"], () => advance(1)],
  ["previous", ["ArrowLeft", "ArrowUp"], () => advance(-1)],
  [null, ["Home"], () => advance(-Infinity)],
  [null, ["End"], () => advance(Infinity)],
  ["zoom-in", ["+", "="], () => camera.zoom(ZOOM_STEP)],
  ["zoom-out", ["-"], () => camera.zoom(1 / ZOOM_STEP)],
  ["fit", ["0"], () => camera.fit()],
];
for (const [id, , act] of CONTROLS) {
  if (id) byId(id).addEventListener("click", act);
}
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, keys]) => keys.includes(event.key));
  if (!control || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});
camera.listen((x, y) => {
  const node = camera.nodeAt(x, y);
  if (node !== null) choose(node);
});
new ResizeObserver(() => (camera.isFitted ? camera.fit() : repaint())).observe(canvas);

showOverview(graph, choose);
camera.fit();
if (graph.size > 0) choose(graph.path[0] ?? 0);
else showStep(graph, 0, false);
