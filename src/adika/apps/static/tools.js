// The buttons and keys of an open document.

import { $, say } from "./dom.js";
import { download } from "./download.js";
import { showTerms } from "./terms.js";
import { isConfirmed } from "./words.js";

/** As in "Ctrl Shift z". A letter of another script counts as the one on its key. */
function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  const own = key.length > 1 ? key : /[a-z]/i.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", own].filter(Boolean).join(" ");
}

export class Tools {
  constructor(sheet) {
    this.sheet = sheet;
    const { signal, history, completer } = sheet;
    const clicks = {
      undo: () => history.undo(),
      "take-word": () => completer.take(false),
      "take-rest": () => completer.take(true),
      others: () => this.#others(),
      "add-term": () => showTerms(sheet, sheet.active),
      clear: () => sheet.replace(sheet.active, 0, Infinity, ""),
      restore: () => sheet.edit(sheet.active, null, 0),
      confirm: () => sheet.confirmations.confirm(sheet.active),
      "show-keys": () => $("keys").showModal(),
      "show-terms": () => showTerms(sheet),
      download: () => download(sheet),
    };
    for (const [id, action] of Object.entries(clicks)) $(id).addEventListener("click", action, { signal });
    // The row keeps its cursor and its selection, and a phone its keyboard.
    $("tools").addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    addEventListener("keydown", (event) => this.#press(event), { signal });
    $("rows").addEventListener("beforeinput", (event) => this.#edit(event), { signal });
  }

  draw() {
    const { active, completer, history, signal } = this.sheet;
    if (signal.aborted || !active) return;
    const completing = Boolean(completer.rest(active));
    $("tools").classList.toggle("completing", completing);
    $("take-word").hidden = $("take-rest").hidden = !completing;
    $("undo").disabled = history.isEmpty;
    $("restore").disabled = active.text === null || isConfirmed(active);
  }

  #others() {
    const { active, menu } = this.sheet;
    const word = active.view.wordAtCaret();
    if (word) menu.open(active, word.links, word, true);
  }

  /** The browser's own menu has Undo too. */
  #edit(event) {
    const { history } = this.sheet;
    if (event.inputType === "historyUndo") history.undo();
    else if (event.inputType === "historyRedo") history.redo();
    else if (event.inputType === "insertLineBreak") this.#enter();
    else return;
    event.preventDefault();
  }

  #enter() {
    const { completer, active } = this.sheet;
    if (completer.rest(active)) completer.take(true);
    else say("Ctrl Enter confirms the row.");
  }

  /** The keys that mean something only in a row's text, and some of those only at times. */
  #inText() {
    const { active, completer, menu } = this.sheet;
    const { selectionStart, selectionEnd, value } = active.view.area;
    const [atStart, atEnd] = [selectionEnd === 0, selectionStart === value.length];
    const completing = completer.rest(active);
    const leave = () => $("tools").querySelector("button:enabled:not([hidden])").focus();
    return {
      Tab: completing && (() => completer.take(false)),
      Escape: menu.row ? () => menu.close() : completing ? () => completer.dismiss() : leave,
      ArrowUp: atStart && (() => this.#move(-1)),
      ArrowDown: menu.row ? () => $("choices").firstChild?.focus() : atEnd && (() => this.#move(1)),
      "Alt ArrowDown": () => this.#others(),
    };
  }

  #move(step) {
    const { rows, active } = this.sheet;
    this.sheet.goTo(rows[active.number + step] ?? active);
  }

  #press(event) {
    if (event.isComposing || event.defaultPrevented || !event.key || event.target.closest("dialog, #menu")) return;
    const { sheet } = this;
    const { active, history } = sheet;
    const action = {
      "Ctrl Enter": () => event.repeat || sheet.confirmations.confirm(active),
      "Ctrl z": () => history.undo(event.repeat),
      "Ctrl Shift z": () => history.redo(),
      "Ctrl y": () => history.redo(),
      "Ctrl k": () => showTerms(sheet, active),
      "Ctrl s": () => download(sheet),
      "Ctrl ArrowUp": () => this.#move(-1),
      "Ctrl ArrowDown": () => this.#move(1),
      Escape: () => sheet.goTo(active),
      ...(event.target === active.view.area && this.#inText()),
    }[nameOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
