// The page's address: /?game=teeko&view=puzzles&position=...

export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

export function addressOf({ game, view, ...rest }) {
  const fields = Object.entries({ game, view: view === "explore" ? null : view, ...rest });
  const query = new URLSearchParams(fields.filter(([, value]) => value));
  return `/?${query.toString().replaceAll("%2F", "/")}`;
}

/**
 * Notes where the user is. With `push`, the browser's Back button returns to where they were.
 * `state` is what the address leaves out, and is in `history.state` whenever they come back here.
 */
export function writeAddress(fields, push = false, state = null) {
  const address = addressOf(fields);
  if (address === location.pathname + location.search && !state) return;
  try {
    history[push ? "pushState" : "replaceState"](state, "", address);
  } catch {
    // Safari refuses if this is done too often, as when an arrow key is held down.
  }
}

export function navigate(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
