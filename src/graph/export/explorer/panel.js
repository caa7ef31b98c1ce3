import { RAMP } from "./colours.js";
import { button, byId, clip, element } from "./dom.js";

/** @typedef {import("./graph.js").Graph} Graph */
/** @typedef {(node: number) => void} Choose */

const MAX_BARS = 100;
/** A long list of moves grows by this many at a time. */
const PAGE_OF_MOVES = 200;

/** @param {number} count */
function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {string} id
 * @param {[string, string | Node][]} facts
 */
function listFacts(id, facts) {
  byId(id).replaceChildren(...facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

/**
 * @param {string} id
 * @param {...string} marks
 */
function markScale(id, ...marks) {
  byId(id).replaceChildren(...marks.map((mark) => element("span", mark)));
}

/** @param {string} count In decimal, or "unbounded". */
function solutionCount(count) {
  if (count === "unbounded") return count;
  if (count.length <= 12) return grouped(Number(count));
  const short = element("abbr", `${count[0]}.${count.slice(1, 3)}e${count.length - 1}`);
  short.title = count;
  return short;
}

/** @param {Graph} graph */
function notice({ data: { header, analysis } }) {
  if (header.cut) return `Cut short by ${header.cut}. The figures and the path hold for this part only.`;
  if (!analysis) return "Some costs overflow their type, so there is no analysis.";
  return header.scope === "optimal" ? "Only the states and moves on optimal solutions are here." : "";
}

/**
 * Fills in the analysis and the legend.
 * @param {Graph} graph
 * @param {Choose} choose
 */
export function showOverview(graph, choose) {
  const { analysis, costs, header } = graph.data;
  byId("notice").textContent = notice(graph);
  byId("notice").hidden = !notice(graph);
  if (!graph.provesDeadEnds) byId("no-goal").textContent = "No goal found";
  if (header.cut) byId("path-name").textContent = "The best path in this part";

  /** @type {[string, string | Node][]} */
  const facts = [
    ["States", grouped(graph.size)],
    ["Transitions", grouped(graph.sources.length)],
    ["Branching factor", (graph.sources.length / Math.max(graph.size, 1)).toFixed(2)],
  ];
  if (analysis) {
    const { hardestCost, hardestNode } = analysis;
    facts.push(
      ["Goals", grouped(analysis.goals)],
      [header.cut ? "No goal found" : "Dead ends", grouped(analysis.deadEnds)],
      ["Components", grouped(analysis.components)],
      [
        header.cut ? "Best cost" : "Optimal cost",
        analysis.optimalCost ?? (header.cut ? "unknown" : "no solution"),
      ],
      [header.cut ? "Best solutions" : "Optimal solutions", solutionCount(analysis.optimalSolutions)],
      ["Hardest cost", hardestNode === null ? "none" : button(() => choose(hardestNode), `${hardestCost}`)],
    );
  }
  listFacts("facts", facts);
  showLayers(graph.layers);
  byId("ramp").style.background = RAMP;
  markScale("ramp-scale", costs[0] ?? "", costs.at(-1) ?? "");
}

/** @param {number[]} layers */
function showLayers(layers) {
  const span = Math.ceil(layers.length / MAX_BARS);
  const widest = layers.reduce((a, b) => Math.max(a, b), 0);
  for (let depth = 0; depth < layers.length; depth += span) {
    const group = layers.slice(depth, depth + span);
    const count = group.reduce((a, b) => a + b);
    const bar = byId("layers").appendChild(element("div"));
    bar.style.height = `${(100 * count) / group.length / widest}%`;
    bar.title = `Depth ${depth}${group.length > 1 ? ` to ${depth + group.length - 1}` : ""}: ${grouped(count)}`;
  }
  markScale("layers-scale", "0", `widest ${grouped(widest)}`, grouped(Math.max(layers.length - 1, 0)));
}

/**
 * Shows a state's board and its moves.
 * @param {Graph} graph
 * @param {number} node
 * @param {Choose} choose
 */
export function showState(graph, node, choose) {
  const roles = [graph.isStart(node) && "start", graph.isGoal(node) && "goal"].filter(Boolean);
  byId("state-name").textContent = [`State s${node}`, ...roles].join(" · ");
  showBoard(graph.picture(node));
  byId("label").textContent = graph.label(node);
  const noGoal = graph.provesDeadEnds ? "dead end" : "no goal found";
  listFacts("state-facts", [
    ["Depth", grouped(graph.depth(node))],
    ["Cost to a goal", graph.costToGoal(node) ?? noGoal],
  ]);

  const step = graph.path.indexOf(node);
  const pathEdges = step < 0 ? [] : (graph.data.path?.edges.slice(Math.max(step - 1, 0), step + 1) ?? []);
  const link = (/** @type {number} */ edge, /** @type {number} */ other) => {
    const { action, cost } = graph.move(edge);
    const rest = graph.costToGoal(other);
    const remark = [
      cost !== "1" && `costs ${clip(cost, 12)}`,
      rest === null ? noGoal : `${clip(rest, 12)} to go`,
    ];
    const name = action || clip(graph.label(other), 40) || `s${other}`;
    const made = button(
      () => choose(other),
      element("span", name),
      element("small", remark.filter(Boolean).join(" · ")),
    );
    made.title = graph.label(other);
    made.classList.toggle("best", pathEdges.includes(edge));
    return made;
  };
  const noMoves = graph.isExpanded(node) ? "None" : "Not expanded";
  listEdges("moves", graph.edgesFrom(node), noMoves, (edge) => link(edge, graph.targets[edge]));
  listEdges("arrivals", graph.edgesTo(node), "None", (edge) => link(edge, graph.sources[edge]));
}

/** @param {string | null} picture */
function showBoard(picture) {
  const board = byId("board");
  board.hidden = picture === null;
  board.textContent = picture;
  const columns = (picture ?? "").split("\n").reduce((widest, line) => Math.max(widest, line.length), 1);
  // A monospaced character is about 0.6 of its size wide.
  board.style.fontSize = `${Math.min(Math.max(220 / columns / 0.61, 7), 18)}px`;
}

/**
 * @param {string} id
 * @param {Uint32Array} edges
 * @param {string} ifNone
 * @param {(edge: number) => Node} link
 */
function listEdges(id, edges, ifNone, link) {
  const list = byId(id);
  list.replaceChildren(...(edges.length > 0 ? [] : [element("li", ifNone)]));
  const extend = (/** @type {number} */ from) => {
    const end = from + PAGE_OF_MOVES;
    list.append(...Array.from(edges.subarray(from, end), (edge) => element("li", link(edge))));
    if (end >= edges.length) return;
    const showMore = () => {
      list.lastChild?.remove();
      extend(end);
    };
    list.append(element("li", button(showMore, `${grouped(edges.length - end)} more`)));
  };
  extend(0);
}

/**
 * Says where on the solution the chosen state is.
 * @param {Graph} graph
 * @param {number} step The last step that was shown.
 * @param {boolean} isOnPath
 */
export function showStep(graph, step, isOnPath) {
  const last = graph.path.length - 1;
  const place = isOnPath ? `Step ${grouped(step)} of ${grouped(last)}` : "Off the marked path";
  const none = graph.provesDeadEnds ? "No solution" : "No solution found";
  byId("step").textContent = last < 0 ? none : place;
  byId("previous").toggleAttribute("disabled", last < 0 || (isOnPath && step === 0));
  byId("next").toggleAttribute("disabled", last < 0 || (isOnPath && step === last));
}
