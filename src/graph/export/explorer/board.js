import { byId, element } from "./dom.js";
import { graphemes } from "./text.js";

/** In pixels. A board that is too large even at the least size scrolls. */
const MAX_BOARD_FONT = 18;
const MIN_BOARD_FONT = 3;

/**
 * Shows a board, and marks where it differs from the one before.
 * @param {string | null} picture
 * @param {string | null} before
 */
export function showBoard(picture, before) {
  const earlier = before?.split("\n");
  const drawing = element("code");
  for (const [row, line] of (picture ?? "").split("\n").entries()) {
    if (row > 0) drawing.append("\n");
    drawing.append(earlier && earlier[row] !== line ? markChanges(line, earlier[row] ?? "") : line);
  }
  byId("board").hidden = picture === null;
  byId("board").replaceChildren(drawing);
  fitBoard();
}

/**
 * @param {string} line
 * @param {string} earlier
 */
function markChanges(line, earlier) {
  const [now, was] = [graphemes(line), graphemes(earlier)];
  const marked = new DocumentFragment();
  for (const [column, cell] of now.entries()) {
    marked.append(cell === (was[column] ?? " ") ? cell : element("mark", cell));
  }
  marked.normalize();
  return marked;
}

/** Gives the board the largest type at which all of it shows. */
export function fitBoard() {
  const board = byId("board");
  const drawing = board.firstElementChild;
  if (board.hidden || !drawing) return;
  board.style.fontSize = `${MAX_BOARD_FONT}px`;
  const { maxHeight, paddingTop, borderTopWidth } = getComputedStyle(board);
  const frame = 2 * (Number.parseFloat(paddingTop) + Number.parseFloat(borderTopWidth)) + 1;
  const high = Number.parseFloat(maxHeight) - frame;
  // Scroll bars take room, and once there they can keep each other there.
  board.style.overflow = "hidden";
  // Type does not shrink quite in step with its size, so one try may fall short.
  for (let size = MAX_BOARD_FONT; ; ) {
    const { width, height } = drawing.getBoundingClientRect();
    const share = Math.min((board.offsetWidth - frame) / width, high / height);
    if (!(share < 1)) return;
    if (size === MIN_BOARD_FONT) break;
    size = Math.max(size * Math.min(share, 0.97), MIN_BOARD_FONT);
    board.style.fontSize = `${size}px`;
  }
  board.style.overflow = "auto";
  const change = board.querySelector("mark");
  if (change) board.scrollTo(change.offsetLeft - board.clientWidth / 2, change.offsetTop - high / 2);
}
