/** @param {string} text */
function folded(text) {
  return text.normalize().toLowerCase().trim();
}

/**
 * Without the spaces and separators that people type as they please.
 * @param {string} text
 */
function squeezed(text) {
  return text.replace(/[\s,;/|()[\]{}]+/g, "");
}

/** Finds states by their id or their label. */
export class Finder {
  /** @param {import("./graph.js").Graph} graph */
  constructor(graph) {
    this.graph = graph;
    /** @type {string[] | undefined} Made at the first search, as is the next. */
    this.foldedLabels = undefined;
    /** @type {string[] | undefined} */
    this.squeezedLabels = undefined;
  }

  /** @param {string} text Such as `s12`. */
  withId(text) {
    const node = /^s\d+$/i.test(text) ? Number(text.slice(1)) : Infinity;
    return node < this.graph.size ? node : null;
  }

  /**
   * The state that has just this id or, failing that, this label.
   * @param {string} text
   */
  named(text) {
    const node = this.withId(text) ?? this.graph.data.nodes.findIndex(([label]) => label === text);
    return node < 0 ? null : node;
  }

  /**
   * The states that match, best first: by id, by the whole label, by its beginning, by any part.
   * @param {string} query
   */
  search(query) {
    const text = folded(query);
    if (text === "") return [];
    this.foldedLabels ??= this.graph.data.nodes.map(([label]) => folded(label));
    let found = matching(this.foldedLabels, text);
    if (found.length === 0 && squeezed(text) !== "") {
      this.squeezedLabels ??= this.foldedLabels.map(squeezed);
      found = matching(this.squeezedLabels, squeezed(text));
    }
    const exact = this.named(query.trim());
    return exact === null ? found : [exact].concat(found.filter((node) => node !== exact));
  }
}

/**
 * @param {string[]} labels
 * @param {string} text
 */
function matching(labels, text) {
  /** @type {number[][]} */
  const [whole, beginning, within] = [[], [], []];
  labels.forEach((label, node) => {
    const place = label.indexOf(text);
    if (place > 0) within.push(node);
    else if (place === 0) (label.length === text.length ? whole : beginning).push(node);
  });
  return whole.concat(beginning, within);
}
