// Keeps a view's work while the tab is open, through reloads and visits to other views.

/**
 * With no game, it is shared by all of them.
 * In "localStorage" it is shared by all tabs, and outlasts the browser.
 */
export function memoryOf(game, topic, storage = "sessionStorage") {
  const key = game ? `${game.name}: ${topic}` : topic;
  return {
    recall: () => quietly(() => JSON.parse(window[storage].getItem(key))),
    keep: (value) => quietly(() => window[storage].setItem(key, JSON.stringify(value))),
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
