// Makes elements. Text always goes in as text, and nothing in the page parses markup.

import { inTurn } from "./turns.js";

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

/** A press waits its turn, and counts only if the button is then still what the user pressed. */
export function onPress(button, action) {
  const isStill = (label) =>
    button.textContent === label &&
    !button.closest("[hidden]") &&
    button.getAttribute("aria-disabled") !== "true";
  button.addEventListener("click", () => {
    const label = button.textContent;
    inTurn(() => isStill(label) && action());
  });
}

/** Replaces a list's items. If the focus was among them, it goes to the item at `focusIndex`. */
export function refill(list, items, focusIndex = 0) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  if (hadFocus) items[focusIndex]?.querySelector("button").focus({ preventScroll: true });
}

/** Makes a text area just tall enough for its text. */
export function fitHeight(area) {
  area.style.height = "0";
  area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
