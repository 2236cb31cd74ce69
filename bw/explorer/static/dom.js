// Makes elements. Text always goes in as text, and nothing in the page parses markup.

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Copies a template of index.html into `parent`, and returns its `root` and named parts. */
export function mount(parent, id) {
  const root = document.getElementById(id).content.firstElementChild.cloneNode(true);
  const parts = [...root.querySelectorAll("[data-part]"), root];
  parent.append(root);
  return { root, ...Object.fromEntries(parts.map((part) => [part.dataset.part, part])) };
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", !enabled);
}

export function onPress(button, action) {
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") !== "true") action();
  });
}

/** Replaces a list's items. If the focus was among them, it goes to the item at `focusIndex`. */
export function refill(list, items, focusIndex = 0) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  if (hadFocus) items[focusIndex]?.querySelector("button").focus({ preventScroll: true });
}

export function showAlert(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  if (message) alert.scrollIntoView({ block: "nearest" });
}
