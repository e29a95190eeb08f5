// Saving what is typed. Each keystroke is in the browser's storage at once, and stays there until the server has it.
//
// The server replaces a row's text only if it is among those that this tab has `seen`. Otherwise the row gets a
// `conflict`, and keeps both texts until the person has chosen.

import { $ } from "./dom.js";
import { ask } from "./server.js";

const PAUSE = 300;
const RETRY = 2000;
const keysOf = (path) => Object.keys(localStorage).filter((key) => key.startsWith(`${path} `));

export function forget(path) {
  for (const key of keysOf(path)) localStorage.removeItem(key);
}

export class Outbox {
  #unsaved = new Set();
  #tab = Math.random().toString(36).slice(2);
  #last = Promise.resolve();
  #fault = null;
  #timer;

  constructor(sheet) {
    this.sheet = sheet;
    for (const row of sheet.rows) row.seen = [row.text];
    for (const key of keysOf(sheet.path)) {
      const { number, text, seen } = JSON.parse(localStorage.getItem(key));
      const row = sheet.rows[number];
      // If two tabs left a text for this row, the second waits for the next visit.
      if (this.#unsaved.has(row)) continue;
      if (text !== row.text) this.add(Object.assign(row, { text, seen: [...seen, text] }));
      localStorage.removeItem(key);
    }
    const { signal } = sheet;
    addEventListener("pagehide", () => this.#leave(), { signal });
    addEventListener("beforeunload", (event) => this.#fault && event.preventDefault(), { signal });
    this.#show();
  }

  #key = (row) => `${this.sheet.path} ${row.number} ${this.#tab}`;
  #path = (row) => `${this.sheet.path}/rows/${row.number}`;
  has = (row) => this.#unsaved.has(row);

  #keep(row) {
    localStorage.setItem(this.#key(row), JSON.stringify({ number: row.number, text: row.text, seen: row.seen }));
  }

  #show() {
    if (this.sheet.signal.aborted) return;
    const contested = [...this.#unsaved].find((row) => row.conflict);
    const fault = this.#fault ?? (contested && `row ${contested.number + 1} has two texts`);
    $("saving").textContent = fault ? `Not saved: ${fault}` : this.#unsaved.size ? "Saving…" : "Saved";
    $("saving").className = fault ? "fault" : "";
  }

  #later(delay) {
    if (!this.sheet.signal.aborted) this.#timer ??= setTimeout(() => this.flush(), delay);
  }

  #leave() {
    for (const row of this.#unsaved) {
      ask("PUT", this.#path(row), { text: row.text, seen: row.seen }, { keepalive: true }).catch(() => {});
    }
  }

  add(row) {
    this.#unsaved.add(row);
    this.#later(PAUSE);
    this.#show();
    this.#keep(row);
  }

  /** Jobs that read or write rows' texts run one after another, so that no answer is older than one before it. */
  inTurn(job) {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Make a request that saves this text, in its turn. Returns the answer, or null after a conflict. */
  async write(row, method, ending, body) {
    // If the answer is lost, the server may have either text.
    row.seen = [...new Set([...row.seen, body.text])];
    if (this.has(row)) this.#keep(row);
    try {
      const answer = await ask(method, this.#path(row) + ending, { ...body, seen: row.seen });
      row.seen = [body.text];
      if (row.text === body.text) this.#drop(row);
      return answer;
    } catch (error) {
      if (error.status !== 409) throw error;
      row.conflict = error.row;
      row.view?.draw();
      return null;
    } finally {
      this.#show();
    }
  }

  #drop(row) {
    this.#unsaved.delete(row);
    localStorage.removeItem(this.#key(row));
  }

  /** Returns whether all is saved. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = null;
    return this.inTurn(async () => {
      try {
        for (const row of [...this.#unsaved]) if (!row.conflict) await this.write(row, "PUT", "", { text: row.text });
        this.#fault = null;
      } catch (error) {
        this.#fault = error.message;
        this.#later(RETRY);
      }
      this.#show();
      return !this.#unsaved.size;
    });
  }
}
