// Talks to the server, which alone knows the rules.

/** A GET, or a POST if there is a body. Throws the server's own words for a refusal. */
export async function request(path, body, signal) {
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
    throw new Error("The server does not answer. Is bw serve still running?");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), milliseconds);
  });
}

/** A view's requests and pauses. Each is abandoned, with an AbortError, once it is out of date. */
export class Conversation {
  #game;
  #viewSignal;
  #controller = new AbortController();

  constructor(game, viewSignal) {
    this.#game = game;
    this.#viewSignal = viewSignal;
    viewSignal.addEventListener("abort", () => this.#controller.abort());
  }

  /** Abandons whatever is under way. */
  interrupt() {
    this.#controller.abort();
    if (!this.#viewSignal.aborted) this.#controller = new AbortController();
  }

  ask(question, body) {
    const path = `/private/${encodeURIComponent(this.#game)}/${question}`;
    return request(path, body, this.#controller.signal);
  }

  /** Like `ask`, but on a refusal it tells `onRefusal` the cause and gives null. */
  async tryAsking(question, body, onRefusal) {
    try {
      return await this.ask(question, body);
    } catch (error) {
      if (error.name === "AbortError") throw error;
      onRefusal?.(error.message);
      return null;
    }
  }

  pause(milliseconds) {
    return pause(milliseconds, this.#controller.signal);
  }
}
