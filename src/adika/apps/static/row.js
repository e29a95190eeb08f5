// One row on the page: its source, its editor with the marks, and the links between their words.

import { button, make, wrapped } from "./dom.js";
import { notesOf } from "./notes.js";
import { directionOf, hasLetter, isConfirmed, sourceWords, targetWords, textOf } from "./words.js";

// What the server takes in no row.
const UNFIT = /[\0-\x08\n-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]/gu;
const LONGEST = 20_000;

function stateOf(row) {
  if (isConfirmed(row)) return "";
  if (row.text !== null) return "edited";
  const words = row.details?.words ?? [];
  return words.length && words.every((own) => ["memory", "corrected"].includes(own.origin) && own.confidence === 1)
    ? "memory"
    : "";
}

/** Where the selection goes when a draft takes another's place, so that the next key replaces what it would have. */
function carried({ value, selectionStart: start, selectionEnd: end }, text) {
  if (start === end) return [start, start];
  if (end - start === value.length) return [0, text.length];
  const selected = value.slice(start, end);
  const places = [text.lastIndexOf(selected, start), text.indexOf(selected, start)].filter((at) => at >= 0);
  const [nearest] = places.sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
  return nearest === undefined ? [start, start] : [nearest, nearest + selected.length];
}

export class RowView {
  #details = null;
  #notes;

  constructor(sheet, row) {
    Object.assign(this, { sheet, row });
    const [{ source, target }, number] = [sheet.model, row.number + 1];
    this.source = make("div", {
      className: "source",
      id: `source-${number}`,
      lang: source.code,
      dir: directionOf(row.source),
    });
    this.mirror = make("div", { className: "mirror", ariaHidden: "true" });
    this.area = make("textarea", {
      ariaLabel: `Translation of row ${number}`,
      spellcheck: false,
      maxLength: LONGEST,
      autocomplete: "off",
    });
    this.area.setAttribute("aria-describedby", this.source.id);
    this.editor = make("div", { className: "editor", lang: target.code, translate: false }, this.mirror, this.area);
    const toggle = () => (isConfirmed(row) ? sheet.confirmations.takeBack(row) : sheet.confirmations.confirm(row));
    this.check = button("✓", toggle, { className: "check", ariaLabel: `Confirm row ${number}` });
    this.state = make("span", { className: "state" });
    this.notes = make("div", { className: "notes" });
    const label = make("div", { className: "number" }, String(number), this.state);
    this.element = make("div", { className: "row" }, label, this.source, this.editor, this.check, this.notes);
    this.#listen();
    this.draw();
    if (row.text) this.area.setSelectionRange(row.text.length, row.text.length);
  }

  #listen() {
    const { sheet, row, area, source, element } = this;
    element.onpointerdown = () => sheet.activate(row);
    element.addEventListener("focusin", () => sheet.activate(row));
    element.onanimationend = () => element.classList.remove("redrafted");
    area.oninput = () => sheet.edit(row, area.value.replace(UNFIT, " "), area.selectionEnd, true);
    area.onblur = () => this.#lightWord();
    area.onkeyup = (event) => /^(Arrow|Home|End)/.test(event.key) && this.#lightWord(this.wordAtCaret());
    area.onpointermove = (event) => this.#lightWord(this.#wordAt(event));
    area.onclick = (event) => {
      const word = this.#wordAt(event);
      if (word && area.selectionStart === area.selectionEnd) sheet.menu.open(row, word.links, word);
    };
    source.onpointermove = (event) => this.#lightSource(this.#sourceSpans().indexOf(event.target));
    source.onclick = (event) => {
      const at = this.#sourceSpans().indexOf(event.target);
      if (at >= 0 && getSelection().isCollapsed) sheet.menu.open(row, [at], this.linkedTo([at])[0]);
    };
    area.onpointerleave = source.onpointerleave = () => this.#lightWord();
  }

  #sourceSpans = () => [...this.source.children];
  #wordSpans = () => [...this.mirror.querySelectorAll(".word")];
  linkedTo = (places) => this.words.filter((word) => word.links.some((at) => places.includes(at)));
  #placeOf = (word) => this.words.findIndex((own) => own.start === word.start);
  boxOf = (word) => this.#wordSpans()[this.#placeOf(word)].getBoundingClientRect();

  #wordAt({ clientX, clientY }) {
    const span = document.elementsFromPoint(clientX, clientY).find((own) => own.matches(".word"));
    return this.words[this.#wordSpans().indexOf(span)];
  }

  wordAtCaret() {
    const { selectionStart: at, value } = this.area;
    const touched = this.words.filter(({ start, end }) => start <= at && at <= end);
    return touched.findLast(({ start, end }) => hasLetter(value.slice(start, end))) ?? touched[0];
  }

  /** The source's words that are selected, by their places. */
  selectedSource() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.source.contains(selection.anchorNode)) return [];
    return this.#sourceSpans().flatMap((span, at) => (selection.containsNode(span.firstChild, true) ? [at] : []));
  }

  /** The source's text for these places: all that they span if they are close, or else the longest word. */
  sourceText(places) {
    const words = places.toSorted((a, b) => a - b).map((at) => this.sources[at]);
    if (!words.length) return "";
    if (Math.max(...places) - Math.min(...places) <= places.length)
      return this.row.source.slice(words[0].start, words.at(-1).end);
    return words.map(({ start, end }) => this.row.source.slice(start, end)).sort((a, b) => b.length - a.length)[0];
  }

  light(places, words = this.linkedTo(places)) {
    this.#sourceSpans().forEach((span, at) => span.classList.toggle("lit", places.includes(at)));
    const lit = words.map(this.#placeOf);
    this.#wordSpans().forEach((span, at) => span.classList.toggle("lit", lit.includes(at)));
  }

  #lightWord(word) {
    if (this.sheet.menu.row !== this.row) this.light(word?.links ?? [], word?.links.length ? [word] : []);
  }

  #lightSource(at) {
    if (this.sheet.menu.row !== this.row) this.light([at]);
  }

  /** Only when its draft changes, so that a selection in it lasts. */
  #drawSource() {
    const { row } = this;
    if (this.#details === row.details) return;
    [this.#details, this.sources] = [row.details, sourceWords(row)];
    this.source.replaceChildren(...wrapped(row.source, this.sources, (own) => make("span", {}, own)));
  }

  /** `redrafted` shows that its text has changed by itself. */
  draw(redrafted = false) {
    const { sheet, row, area } = this;
    const [text, confirmed, ghost] = [textOf(row), isConfirmed(row), sheet.completer.inPlace(row)];
    if (area.value !== text) {
      const selection = carried(area, text);
      area.value = text;
      area.setSelectionRange(...selection);
    }
    if (sheet.menu.row === row && (redrafted || this.#details !== row.details)) sheet.menu.close();
    this.#drawSource();
    this.#sourceSpans().forEach(
      (span, at) => (span.className = this.sources[at].dropped && !confirmed ? "dropped" : ""),
    );
    this.words = targetWords(row);
    const spans = wrapped(text, this.words, (own, { mark }) =>
      make("span", { className: `word ${confirmed ? "" : mark}` }, own),
    );
    // The completion must neither join the last letter nor take the last word to the next line.
    const ending = ghost ? ["\u200c", make("wbr"), make("span", { className: "ghost" }, ghost)] : [];
    this.mirror.replaceChildren(...spans, ...ending);
    area.dir = this.mirror.dir = directionOf(`${text} ${text === row.draft ? "" : (row.draft ?? "")}`);
    area.placeholder = row.text === null && row.draft === null ? "Drafting…" : "";
    this.element.classList.toggle("confirmed", confirmed);
    if (redrafted) this.element.classList.add("redrafted");
    this.state.textContent = stateOf(row);
    const title = confirmed ? "Confirmed and learned. Click to take that back." : "Confirm, so that it is learned";
    Object.assign(this.check, { title, ariaPressed: String(confirmed), ariaBusy: row.confirming ? "true" : null });
    // They are made again only when they change, so that a button keeps the focus.
    const notes = notesOf(sheet, row);
    const shown = notes.map((own) => own.textContent).join();
    if (shown !== this.#notes) this.notes.replaceChildren(...notes);
    this.#notes = shown;
    if (sheet.active === row) sheet.tools.draw();
  }

  /** For those who cannot see the marks. */
  marksInWords() {
    const marked = this.words
      .filter((word) => word.mark)
      .map(({ start, end, mark }) => `${mark}: ${this.area.value.slice(start, end)}`);
    const dropped = this.sources.flatMap((word, at) => (word.dropped ? [`left out: ${this.sourceText([at])}`] : []));
    return isConfirmed(this.row) ? "confirmed" : [...marked, ...dropped].join("; ");
  }
}
