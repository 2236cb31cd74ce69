// Talks to the server, which alone knows the rules.

import { offerRetry } from "./messages.js";
import { setStuck } from "./turns.js";

/** The server understood, and finds fault with what it was sent. */
class Refusal extends Error {}

/** A GET, or a POST if there is a body. Throws the server's own words if it has any. */
async function request(path, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await fetch(path, { ...post, signal });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    if (response?.ok === false) throw new Error(`The server failed (${response.status}).`);
    throw new Error("The server does not answer. Is bw serve still running?");
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new (response.status < 500 ? Refusal : Error)(answer.error);
  return answer;
}

/**
 * A view's requests and pauses. Each is abandoned, with an AbortError, once it is out of date.
 * A request that fails is `stalled` until the user has it tried again, so no view loses its place.
 */
export class Conversation {
  stalled = false;
  onStall = () => {}; // called when `stalled` changes
  #root;
  #viewSignal;
  #controller = new AbortController();

  /** `game` is the name of the one that it is about, if any. */
  constructor(game, viewSignal) {
    this.#root = game ? `/private/${encodeURIComponent(game)}/` : "/private/";
    this.#viewSignal = viewSignal;
    viewSignal.addEventListener("abort", () => this.#controller.abort());
  }

  /** Abandons whatever is under way. */
  interrupt() {
    this.#controller.abort();
    if (!this.#viewSignal.aborted) this.#controller = new AbortController();
  }

  /** For what the user has not asked for. A failure is not shown, and gives `fallback`. */
  async peek(question, fallback) {
    const { signal } = this.#controller;
    const answer = await request(this.#root + question, null, signal).catch(() => fallback);
    signal.throwIfAborted();
    return answer;
  }

  /** If there is an `onRefusal`, a refusal is not retried: it is told the cause, and gives null. */
  async ask(question, body, onRefusal) {
    const { signal } = this.#controller;
    for (;;) {
      try {
        return await request(this.#root + question, body, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (onRefusal && error instanceof Refusal) {
          onRefusal(error.message);
          return null;
        }
        this.#setStalled(true);
        await offerRetry(error.message, signal, () => this.#setStalled(false));
      }
    }
  }

  pause(milliseconds) {
    const { signal } = this.#controller;
    return new Promise((resolve, reject) => {
      setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), milliseconds);
    });
  }

  #setStalled(stalled) {
    this.stalled = stalled;
    setStuck(stalled);
    if (!this.#viewSignal.aborted) this.onStall();
  }
}
