// Lets a test hold back or fail the page's requests, hurries its pauses, and paces presses.

const realFetch = window.fetch;
const realTimeout = window.setTimeout;
const realNow = performance.now.bind(performance);
const moment = () => new Promise((resolve) => realTimeout(resolve, 20));

async function until(isReady) {
  const deadline = Date.now() + PATIENCE_SECONDS * 1000;
  while (!isReady()) {
    if (Date.now() > deadline) throw new Error(`waited in vain for ${isReady}`);
    await moment();
  }
}

// It is "held" or "down" for the paths that contain `part`, and stays so through a reload.
function stateOf(path) {
  const { state, part } = JSON.parse(sessionStorage.getItem("network")) ?? {};
  return path.includes(part) ? state : "up";
}

const heldPaths = new Set();

window.fetch = async (path, options) => {
  heldPaths.add(path);
  while (stateOf(path) === "held") await moment();
  heldPaths.delete(path);
  if (stateOf(path) === "down") throw new TypeError("Failed to fetch");
  return realFetch(path, options);
};

window.setTimeout = (action, delay) => realTimeout(action, delay < 1000 ? delay / 20 : delay);

// A person who presses one spot twice on purpose first looks at what the first press did. Nobody
// waits for that look here: the page's clock jumps by a second as the press lands.
let lastTap = null;
let isMeant = false;
let skipped = 0;

performance.now = () => realNow() + skipped;
window.meanNextPress = () => (isMeant = true);

function onPointerDown(event) {
  if (isMeant) skipped += 1000;
  [lastTap, isMeant] = [event, false];
}
addEventListener("pointerdown", onPointerDown, true);

/** Waits until the page has done what it was asked, or as much as the network lets it. */
window.settle = async () => {
  const { lastTurnEnded } = await import("/static/turns.js");
  const isHeldUp = () => [...heldPaths].some((path) => stateOf(path) === "held");
  await until(() => lastTurnEnded() !== null || isHeldUp());
};

/** The centre of a square, once a press there would not be taken for half of a double tap. */
window.aimAt = async (name) => {
  const square = () => document.querySelector(`[data-square="${name}"]`);
  async function centre() {
    await until(square);
    const { x, y, width, height } = square().getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }
  const [x, y] = await centre();
  if (lastTap && Math.hypot(x - lastTap.clientX, y - lastTap.clientY) <= 30) await settle();
  meanNextPress();
  return centre();
};
