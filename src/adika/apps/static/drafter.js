// Fetching drafts: the active row's first, then those in view, and the rest only for a download.

import { say } from "./dom.js";
import { ask } from "./server.js";

// Few, since a completion waits for the translator meanwhile.
const AT_ONCE = 3;
const RETRY = 3000;

export const isOutdated = (row) => row.text === null && !row.fresh;

export class Drafter {
  #near = new Set();
  #rows = new WeakMap();
  #running = false;
  #paused = 0;
  #epoch = 0;

  constructor(sheet) {
    this.sheet = sheet;
    this.observer = new IntersectionObserver(
      (entries) => {
        for (const own of entries) this.#near[own.isIntersecting ? "add" : "delete"](this.#rows.get(own.target));
        this.run();
      },
      { rootMargin: "0px 0px 300px" },
    );
    sheet.signal.addEventListener("abort", () => this.observer.disconnect());
  }

  watch(row) {
    this.#rows.set(row.view.element, row);
    this.observer.observe(row.view.element);
  }

  /** The model has changed, so the drafts from this row on are old, and so are any that are on their way. */
  outdate(first) {
    this.#epoch += 1;
    for (const row of this.sheet.rows.slice(first)) row.fresh = false;
  }

  /** Fetch nothing meanwhile, so that the job has the translator to itself. */
  async during(job) {
    this.#paused += 1;
    try {
      return await job();
    } finally {
      this.#paused -= 1;
      this.run();
    }
  }

  take({ number, draft, details, fresh }) {
    const row = this.sheet.rows[number];
    // What a person has begun to edit or to confirm stays as it was seen.
    if (row.details && (row.text !== null || row.confirming)) return;
    const changed = row.text === null && row.draft !== null && row.draft !== draft;
    Object.assign(row, { draft, details, fresh });
    row.view?.draw(changed);
    return row;
  }

  async fetch(rows) {
    const epoch = this.#epoch;
    for (const own of await ask("POST", `${this.sheet.path}/drafts`, { rows: rows.map((row) => row.number) })) {
      const row = this.sheet.rows[own.number];
      // Another tab has edited it, so the server makes no new draft.
      if (own.text !== null && row.text === null) await this.sheet.refresh();
      if (epoch === this.#epoch) this.take({ ...own, fresh: own.fresh || row.text === null });
    }
  }

  #due() {
    const rows = new Set([this.sheet.active, ...[...this.#near].sort((a, b) => a.number - b.number)]);
    return [...rows].filter((row) => row && (!row.details || isOutdated(row))).slice(0, AT_ONCE);
  }

  async run() {
    if (this.#running) return;
    this.#running = true;
    try {
      const { sheet } = this;
      while (!this.#paused && !sheet.signal.aborted) {
        if (this.#due()[0] !== sheet.active && (await sheet.completer.ready(sheet.active))) continue;
        if (this.#paused || !this.#due().length) break;
        await this.fetch(this.#due());
      }
    } catch (error) {
      if (error.status === 0) setTimeout(() => this.run(), RETRY);
      else if (!this.sheet.signal.aborted) say(error.message, true);
    } finally {
      this.#running = false;
    }
  }
}
