// Keeps a view's work while the tab is open, through reloads and visits to other views.

/** With no game, it is shared by all of them. */
export function memoryOf(game, topic) {
  return slot(() => sessionStorage, `${game?.name ?? ""}: ${topic}`);
}

/** This one is shared by all tabs, and outlasts the browser. */
export function lastingMemoryOf(topic) {
  return slot(() => localStorage, topic);
}

function slot(storage, key) {
  return {
    recall: () => quietly(() => JSON.parse(storage().getItem(key))),
    keep: (value) => quietly(() => storage().setItem(key, JSON.stringify(value))),
  };
}

// Storage may be full or switched off, and the page works without it.
function quietly(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
