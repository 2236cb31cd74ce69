// Lets a test hold back or fail the page's requests, hurries its pauses, and paces presses.

const realFetch = window.fetch;
const realTimeout = window.setTimeout;
let lastTap = null;
let lastStir = 0; // when the last tap, or the last answer to one, came

addEventListener("pointerdown", (event) => ([lastTap, lastStir] = [event, Date.now()]), true);

// A person who presses one spot twice on purpose first looks at what the first press did.
window.lookBeforePressing = async ([x, y]) => {
  if (!lastTap || Math.hypot(x - lastTap.clientX, y - lastTap.clientY) > 30) return;
  do await new Promise((resolve) => realTimeout(resolve, 100));
  while (Date.now() - lastStir < 800);
};

// It is "held" or "down" for the paths that contain `part`, and stays so through a reload.
function stateOf(path) {
  const { state, part } = JSON.parse(sessionStorage.getItem("network")) ?? {};
  return path.includes(part) ? state : "up";
}

window.fetch = async (path, options) => {
  while (stateOf(path) === "held") await new Promise((resolve) => realTimeout(resolve, 5));
  if (stateOf(path) === "down") throw new TypeError("Failed to fetch");
  const response = await realFetch(path, options);
  if (options?.body) lastStir = Date.now();
  return response;
};

window.setTimeout = (action, delay) => realTimeout(action, delay < 1000 ? delay / 20 : delay);
