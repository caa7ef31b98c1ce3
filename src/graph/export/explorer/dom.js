/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(string | Node)} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {() => void} onClick
 * @param {...(string | Node)} children
 */
export function button(onClick, ...children) {
  const made = element("button", ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {string} id Of a `<dl>`.
 * @param {[name: string, value: string | Node][]} facts
 */
export function listFacts(id, facts) {
  const rows = facts.map(([name, value]) => element("div", element("dt", name), element("dd", value)));
  byId(id).replaceChildren(...rows);
}

/**
 * Moves the focus among the buttons in a container, and stops at its ends.
 * @param {Element} container
 * @param {number} steps
 */
export function moveFocus(container, steps) {
  const stops = [...container.querySelectorAll("button")];
  const place = stops.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  stops[Math.min(Math.max(place + steps, 0), stops.length - 1)]?.focus();
}
