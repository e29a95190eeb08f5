// An open document: its rows, the active one, and every change to their texts.
//
// A row's `text` is a person's, and is null while its `draft` stands. The server never changes an unsaved one.

import { Completer } from "./completer.js";
import { Confirmations } from "./confirmations.js";
import { $, counted, make } from "./dom.js";
import { Drafter } from "./drafter.js";
import { History } from "./history.js";
import { Menu } from "./menu.js";
import { Outbox } from "./outbox.js";
import { RowView } from "./row.js";
import { ask } from "./server.js";
import { Tools } from "./tools.js";
import { isConfirmed, textOf } from "./words.js";

const BLOCK = 20;

export class Sheet {
  active = null;
  edits = 0;
  #closing = new AbortController();
  #blocks = [];

  constructor(model, path, { name, rows }) {
    Object.assign(this, { model, path, name, rows, signal: this.#closing.signal });
    this.outbox = new Outbox(this);
    this.drafter = new Drafter(this);
    this.history = new History(this);
    this.completer = new Completer(this);
    this.confirmations = new Confirmations(this);
    this.menu = new Menu(this);
    this.tools = new Tools(this);
    $("name").textContent = name;
    $("source-name").textContent = model.source.name;
    $("target-name").textContent = model.target.name;
    this.#lay();
    this.count();
    // Work goes on where it stopped.
    const last = rows.findLast((row) => row.text !== null) ?? rows[0];
    scrollTo(0, 0);
    this.goTo((isConfirmed(last) && rows[last.number + 1]) || last, "center");
    addEventListener("focus", () => this.refresh().catch(() => {}), { signal: this.signal });
    addEventListener("blur", () => this.outbox.flush(), { signal: this.signal });
  }

  async close() {
    this.#closing.abort();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    $("rows").replaceChildren();
    await this.outbox.flush();
  }

  #lay() {
    const observer = new IntersectionObserver(
      (entries) => {
        for (const own of entries) if (own.isIntersecting) this.#fill(this.#blocks.indexOf(own.target));
      },
      { rootMargin: "600px" },
    );
    this.signal.addEventListener("abort", () => observer.disconnect());
    for (let first = 0; first < this.rows.length; first += BLOCK) {
      const lines = this.rows
        .slice(first, first + BLOCK)
        .map((row) => `${row.source} ${textOf(row)}`.replace(/\s+/g, " "));
      const block = make("div", { className: "block bare" }, lines.join("\n"));
      block.style.setProperty("--rows", lines.length);
      this.#blocks.push(block);
      observer.observe(block);
    }
    $("rows").replaceChildren(...this.#blocks);
  }

  #fill(number) {
    const rows = this.rows.slice(number * BLOCK, (number + 1) * BLOCK);
    if (rows[0].view) return;
    for (const row of rows) {
      row.view = new RowView(this, row);
      this.drafter.watch(row);
    }
    this.#blocks[number].classList.remove("bare");
    this.#blocks[number].replaceChildren(...rows.map((row) => row.view.element));
  }

  count() {
    if (this.signal.aborted) return;
    const done = this.rows.filter(isConfirmed).length;
    $("count").textContent = `${counted(done)} of ${counted(this.rows.length)} confirmed`;
    $("done").style.setProperty("--share", `${(100 * done) / this.rows.length}%`);
  }

  activate(row) {
    if (row === this.active) return;
    this.active?.view.element.classList.remove("active");
    this.active = row;
    row.view.element.classList.add("active");
    $("spoken").textContent = row.view.marksInWords();
    this.tools.draw();
    this.drafter.run();
  }

  goTo(row, block = "nearest") {
    if (this.signal.aborted) return;
    this.#fill(Math.floor(row.number / BLOCK));
    this.activate(row);
    row.view.area.focus({ preventScroll: true });
    row.view.element.scrollIntoView({ block });
  }

  setText(row, text) {
    Object.assign(row, { text, doubt: null });
    this.edits += 1;
    this.menu.close();
    row.view.draw();
    this.count();
    this.outbox.add(row);
    // The server makes no draft for a row that it takes to be edited.
    if (text === null) this.drafter.during(() => this.outbox.flush());
  }

  edit(row, text, caret, typed = false) {
    this.history.edited(row, text, typed);
    this.setText(row, text);
    const { area } = row.view;
    if (!typed) area.focus();
    if (area.selectionStart !== caret || area.selectionEnd !== caret) area.setSelectionRange(caret, caret);
    this.completer.follow(row, caret);
  }

  replace(row, start, end, part) {
    const text = textOf(row);
    this.edit(row, text.slice(0, start) + part + text.slice(end), start + part.length);
  }

  /** Of the two texts in a conflict, the one that is not chosen stays within reach of Undo. */
  settle(row, mine) {
    const [own, theirs] = [row.text, row.conflict];
    Object.assign(row, {
      conflict: null,
      seen: [theirs.text],
      learned: theirs.learned,
      text: mine ? theirs.text : own,
    });
    this.history.forget(row);
    this.edit(row, mine ? own : theirs.text, 0);
  }

  /** Take the server's word on a row, but for a text that is still to be saved. */
  adopt({ number, text, learned }) {
    const row = this.rows[number];
    row.learned = learned;
    if (!this.outbox.has(row)) Object.assign(row, { text, seen: [text] });
    row.view?.draw();
  }

  /** See what other tabs have done. */
  refresh() {
    return this.outbox.inTurn(async () => {
      for (const own of (await ask("GET", this.path)).rows) {
        const row = this.rows[own.number];
        if (this.outbox.has(row) || row.confirming) continue;
        const redrafted = own.text === null && own.draft !== null && own.draft !== row.draft;
        const changed = own.text !== row.text || own.learned !== row.learned;
        if (redrafted) Object.assign(row, { draft: own.draft, details: undefined });
        if (changed) this.history.forget(row);
        if (redrafted || changed) this.adopt(own);
        row.fresh = own.fresh;
      }
      this.count();
      this.drafter.run();
    });
  }
}
