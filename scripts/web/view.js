// Draws what the server says. The rules are all in the room.

/** @typedef {{ x: number, y: number }} Cell From 1, and from the bottom left. */
/** @typedef {{ name: string, player?: string }} Seat The bot has no player. */
/**
 * @typedef {object} Game
 * @property {Seat[]} seats those of the sides 1 and 2
 * @property {(Cell & { side: number })[]} discs in the order they fell
 * @property {number} [turn]
 * @property {Cell[]} [line]
 */
/** @typedef {{ player: string, name: string, score: number }} Place */

export const COLUMNS = 7;
const ROWS = 6;

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} words */
export function showNews(words) {
  element("news").textContent = words;
}

/** @param {(column: number) => void} onDrop */
export function buildColumns(onDrop) {
  for (let x = 1; x <= COLUMNS; x++) {
    const button = make("button", "");
    button.ariaLabel = `Column ${x}`;
    button.toggleAttribute("disabled", true);
    button.onclick = () => onDrop(x);
    element("columns").append(button);
  }
}

export function clearBoard() {
  element("discs").replaceChildren();
}

/**
 * @param {Game} game
 * @param {number} ownSide
 */
export function showGame({ seats, discs, turn, line }, ownSide) {
  const shown = element("discs");
  for (const { x, y, side } of discs.slice(shown.childElementCount)) {
    const disc = make("i", `side-${side}`);
    disc.style.cssText = `--x: ${x}; --y: ${y}`;
    shown.append(disc);
  }
  discs.forEach(({ x, y }, at) => {
    const isInLine = line?.some((cell) => cell.x === x && cell.y === y) ?? false;
    shown.children[at].classList.toggle("in-line", isInLine);
  });
  element("columns").className = `side-${ownSide}`;
  [...element("columns").children].forEach((button, at) => {
    const isFull = discs.some(({ x, y }) => x === at + 1 && y === ROWS);
    button.toggleAttribute("disabled", turn !== ownSide || isFull);
  });
  element("clock").replaceChildren(turn ? make("i", `side-${turn}`) : "");
  element("seats").replaceChildren(
    ...seats.map(({ name }, at) =>
      make(
        "li",
        `side-${at + 1} ${turn === at + 1 ? "to-move" : ""}`,
        make("bdi", "", name),
        make("small", "", ownSide === at + 1 ? "you" : ""),
      ),
    ),
  );
}

/**
 * @param {Place[]} places
 * @param {string | undefined} ownPlayer
 */
export function showLadder(places, ownPlayer) {
  element("ladder").replaceChildren(
    ...places.map(({ player, name, score }) =>
      make(
        "li",
        player === ownPlayer ? "own" : "",
        make("bdi", "", name),
        make("b", "", `${score}`),
      ),
    ),
  );
}
