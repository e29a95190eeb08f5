// The decoder's ending for the text before the cursor. It is only shown, until a key takes it.
//
// At a row's end it is shown in place. Inside a row it is shown below, and only if it would replace nothing but draft.

import { $, placeUnder } from "./dom.js";
import { ask } from "./server.js";
import { directionOf, firstWord, isConfirmed } from "./words.js";

export class Completer {
  #row = null;
  #prefix = "";
  #tail = "";
  #whole = "";
  #asking = false;
  #readied = null;

  constructor(sheet) {
    this.sheet = sheet;
    const { signal } = sheet;
    // Not on blur, since rows would then move in the middle of a click.
    for (const type of ["click", "keyup"]) addEventListener(type, () => this.#isLeft() && this.dismiss(), { signal });
    $("offer").addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    $("offer").addEventListener("click", () => this.take(true), { signal });
    signal.addEventListener("abort", () => this.dismiss());
  }

  #isLeft() {
    const area = this.#row?.view.area;
    return area && (document.activeElement !== area || area.selectionStart !== this.#prefix.length);
  }

  rest(row) {
    if (row !== this.#row || row.text !== this.#prefix + this.#tail || !this.#whole.startsWith(this.#prefix)) return "";
    const rest = this.#whole.slice(this.#prefix.length);
    return rest.trim() === this.#tail.trim() ? "" : rest;
  }

  inPlace = (row) => (this.#tail ? "" : this.rest(row));

  #draw(row) {
    const rest = this.#tail && this.rest(row);
    row.view.draw();
    $("offer").hidden = !rest;
    if (!rest) return;
    $("offer-start").textContent = `… ${this.#prefix.match(/\S{0,20}\s*$/u)[0]}`;
    $("offer-rest").textContent = rest;
    $("offer").dir = directionOf(this.#whole);
    $("offer").style.width = `${row.view.editor.offsetWidth}px`;
    placeUnder($("offer"), row.view.editor);
  }

  /** After an edit. */
  follow(row, caret) {
    const [prefix, tail] = [row.text?.slice(0, caret), row.text?.slice(caret)];
    if (row.text === null || (tail && !(prefix && row.draft?.endsWith(tail.trimStart())))) return this.dismiss();
    if (row !== this.#row) this.dismiss();
    [this.#row, this.#prefix, this.#tail] = [row, prefix, tail];
    if (!prefix) this.#whole = row.draft ?? "";
    if (!this.#whole || !this.#whole.startsWith(prefix)) this.#ask();
    this.#draw(row);
  }

  #completion(row, prefix) {
    // One that fails is not missed, and the outbox tells of a server that is gone.
    return ask("POST", `${this.sheet.path}/rows/${row.number}/completion`, { prefix }).catch(() => null);
  }

  /** Have the server search for this row while it is being read, so that the first key does not wait for that. */
  async ready(row) {
    if (!row?.details || row.details === this.#readied || isConfirmed(row)) return false;
    this.#readied = row.details;
    await this.#completion(row, "");
    return true;
  }

  /** One request at a time. The next is for all that was typed meanwhile. */
  async #ask() {
    if (this.#asking) return;
    this.#asking = true;
    const [row, prefix] = [this.#row, this.#prefix];
    const answer = await this.#completion(row, prefix);
    this.#asking = false;
    if (!this.#row || !answer) return;
    if (row === this.#row && answer.text.startsWith(this.#prefix)) {
      this.#whole = answer.text;
      $("spoken").textContent = this.rest(row);
      this.#draw(row);
    } else if (row !== this.#row || prefix !== this.#prefix) this.#ask();
  }

  dismiss() {
    const row = this.#row;
    [this.#row, this.#whole] = [null, ""];
    if (row) this.#draw(row);
  }

  take(all) {
    const [row, rest] = [this.#row, this.#row && this.rest(this.#row)];
    if (rest) this.sheet.replace(row, this.#prefix.length, Infinity, all ? rest : firstWord(rest));
  }
}
