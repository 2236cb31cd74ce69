// What the page says outside any view: an alert above the cards, and bars at the window's foot.

import { html } from "./dom.js";

const NOTICE_MILLISECONDS = 10000;
const stalled = new Set();
let noticeTimer;

export function showAlert(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  if (message) alert.scrollIntoView({ block: "nearest" });
}

/** Says for a while what has just happened, with any buttons that undo it. */
export function showNotice(...content) {
  document.getElementById("notice").replaceChildren(...content);
  clearTimeout(noticeTimer);
  if (content.length) noticeTimer = setTimeout(showNotice, NOTICE_MILLISECONDS);
}

/**
 * Resolves when Retry is pressed, or rejects when the signal aborts. `onClose` hears of both.
 * One press serves every request that is waiting.
 */
export function offerRetry(cause, signal, onClose) {
  const bar = document.getElementById("failure");
  return new Promise((resolve, reject) => {
    function close() {
      signal.removeEventListener("abort", close);
      stalled.delete(close);
      if (!stalled.size) bar.replaceChildren();
      onClose();
      if (signal.aborted) reject(signal.reason);
      else resolve();
    }
    const retryAll = () => [...stalled].forEach((each) => each());
    stalled.add(close);
    signal.addEventListener("abort", close);
    bar.replaceChildren(html("span", {}, cause), html("button", { onclick: retryAll }, "Retry"));
  });
}
