// Other translations of a word, with examples from the bitext. It covers none of the row's text.

import { $, button, make, placeUnder } from "./dom.js";
import { ask, modelPath } from "./server.js";
import { directionOf, hasLetter, textOf } from "./words.js";

const CONTEXT = 14; // characters
const ROOM = 240; // pixels
const CAUTIONS = { weak: "This word is weak. ", guessed: "This word is a guess. ", copied: "This word was copied. " };

/** It starts a few words before `word`, since only one line of it is shown. */
function example(sentence, word) {
  const pattern = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const found = new RegExp(`(?<!\\p{L})${pattern}(?!\\p{L})`, "iu").exec(sentence);
  const line = make("small", { className: "example", dir: directionOf(sentence), title: sentence });
  if (!found) return Object.assign(line, { textContent: sentence });
  const cut = found.index > CONTEXT ? sentence.lastIndexOf(" ", found.index - CONTEXT) + 1 : 0;
  const [before, after] = [sentence.slice(cut, found.index), sentence.slice(found.index + found[0].length)];
  line.append(cut ? `… ${before}` : before, make("mark", {}, found[0]), after);
  return line;
}

export class Menu {
  row = null;
  #opened = 0;

  constructor(sheet) {
    this.sheet = sheet;
    const { signal } = sheet;
    $("menu").addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("pointerdown", (event) => $("menu").contains(event.target) || this.close(), { signal });
    addEventListener(
      "focusin",
      (event) => event.target.closest(".row") && event.target !== this.row?.view.area && this.close(),
      { signal },
    );
    signal.addEventListener("abort", () => this.close());
  }

  close() {
    const { row } = this;
    const focused = $("menu").contains(document.activeElement);
    [this.row, $("menu").hidden] = [null, true];
    this.#opened += 1;
    row?.view.light([]);
    if (focused) row?.view.area.focus();
  }

  #press(event) {
    const choices = [...$("choices").children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) choices.at((choices.indexOf(event.target) + step) % choices.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") this.close();
    else return;
    event.preventDefault();
  }

  /** For the source's words at these places. A choice takes the place of `word`, or else goes in at the cursor. */
  async open(row, places, word, focus = false) {
    this.close();
    const { view } = row;
    const [source, opened] = [view.sourceText(places), this.#opened];
    if (!hasLetter(source || textOf(row).slice(word.start, word.end))) return;
    this.sheet.completer.dismiss();
    this.row = row;
    view.light(places, word ? [word] : []);
    const title = (...parts) => $("menu-title").replaceChildren(CAUTIONS[word?.mark] ?? "", ...parts);
    const quoted = make("b", {}, make("bdi", {}, source));
    title("Looking up ", quoted, "…");
    $("choices").replaceChildren();
    this.#place(view, word);
    if (!source) return title("No source word is linked to this word. Click one to look it up.");
    const found = await ask("POST", `${modelPath(this.sheet.model)}/lookup`, { text: source });
    if (opened !== this.#opened) return;
    title(found.length ? "Translations of " : "No translation is known of ", quoted);
    const choice = ({ target, probability, examples }) => {
      const about = probability >= 0.01 ? `${Math.round(100 * probability)}%` : "";
      const head = make(
        "span",
        { className: "buttons" },
        make("b", {}, make("bdi", {}, target)),
        make("small", {}, about),
      );
      const own = button(head, () => this.#choose(row, places, word, target), { className: "quiet", role: "menuitem" });
      for (const each of examples)
        if (each.target) own.append(example(each.source, source), example(each.target, target));
      return own;
    };
    $("choices").replaceChildren(...found.map(choice));
    if (focus) $("choices").firstChild?.focus({ preventScroll: true });
  }

  /** Below the row's text, unless there is little room there and more above the row. */
  #place(view, word) {
    const [menu, { top }] = [$("menu"), view.element.getBoundingClientRect()];
    const below = $("tools").getBoundingClientRect().top - view.editor.getBoundingClientRect().bottom;
    const above = top - Math.max(0, $("done").getBoundingClientRect().bottom);
    const raised = below < ROOM && above > below;
    menu.hidden = false;
    menu.classList.toggle("raised", raised);
    menu.style.setProperty("--room", `${(raised ? above : below) - 10}px`);
    placeUnder(menu, view.editor, word && view.boxOf(word).left - 14);
    if (raised) menu.style.top = `${top + scrollY}px`;
  }

  #choose(row, places, word, choice) {
    const [text, { words, area }] = [textOf(row), row.view];
    if (!word) {
      const at = area.selectionStart;
      const gap = (beside) => (/[\p{L}\p{M}\p{N}]/u.test(beside ?? "") ? " " : "");
      return this.sheet.replace(row, at, at, gap(text[at - 1]) + choice + gap(text[at]));
    }
    // A phrase takes the place of all the neighbours that translate the same words.
    const joins = (own) => choice.includes(" ") && own?.links.length && own.links.every((at) => places.includes(at));
    let first = words.findIndex((own) => own.start === word.start);
    let last = first;
    while (joins(words[first - 1])) first -= 1;
    while (joins(words[last + 1])) last += 1;
    const capital = /^\p{Lu}/u.test(text.slice(words[first].start));
    const form = capital ? choice.replace(/\p{L}/u, (own) => own.toUpperCase()) : choice;
    this.sheet.replace(row, words[first].start, words[last].end, form);
  }
}
