// Where a draft's words are in a row's present text. The server counts code points, and JavaScript UTF-16 units.

// On tune sets, a person's translation has few of the words below this confidence, and most of the others.
const WEAK = 0.2;
const MOST_CELLS = 250_000;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]`;
const PIECE = new RegExp(String.raw`${UNSPACED}\p{M}*|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+|\S`, "gu");
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const textOf = (row) => row.text ?? row.draft ?? "";
export const isConfirmed = (row) => row.text !== null && row.text === row.learned;
export const hasLetter = (text) => /\p{L}/u.test(text);

/** By most of its letters, since it may well start with a name in another script. */
export function directionOf(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((own) => RIGHT_TO_LEFT.test(own)).length > letters.length ? "rtl" : "ltr";
}

/** A function from a range of the text's code points to {start, end}. */
export function ranges(text) {
  const units = [0];
  for (const letter of text) units.push(units.at(-1) + letter.length);
  return (start, end) => ({ start: units[start], end: units[end] });
}

/** With the blanks round it. */
export function firstWord(text) {
  const [run] = text.match(/^\s*\S*\s*/);
  if (!new RegExp(UNSPACED, "u").test(run)) return run;
  const [{ segment }] = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  return segment;
}

export function sourceWords({ source, details }) {
  const range = ranges(source);
  return (details?.source_offsets ?? []).map((own, at) => ({
    ...range(...own),
    dropped: details.dropped.includes(at),
  }));
}

function markOf({ text, origin, confidence }) {
  const mark = { induced: "guessed", copied: "copied", term: "term" }[origin];
  return hasLetter(text) ? (mark ?? (origin === "seen" && confidence < WEAK ? "weak" : "")) : "";
}

const piecesOf = (text) =>
  [...text.matchAll(PIECE)].map(({ 0: own, index }) => ({ own, start: index, end: index + own.length }));

/** The pairs of places in a longest common subsequence. */
function common(ours, theirs) {
  if (ours.length * theirs.length > MOST_CELLS) return [];
  const lengths = Array.from({ length: ours.length + 1 }, () => new Uint16Array(theirs.length + 1));
  for (let i = ours.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      const same = ours[i].own === theirs[j].own;
      lengths[i][j] = same ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < ours.length && j < theirs.length;) {
    if (ours[i].own === theirs[j].own) pairs.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}

/** Each is {start, end, links, mark}. A word that a person put in has no mark, and the links of those it replaced. */
export function targetWords(row) {
  if (!row.details) return [];
  const [text, range] = [textOf(row), ranges(row.draft)];
  const drafted = row.details.words.map((own) => ({
    ...range(own.start, own.end),
    links: own.links,
    mark: markOf(own),
  }));
  if (text === row.draft) return drafted;
  const [ours, theirs] = [piecesOf(row.draft), piecesOf(text)];
  const behind = (piece) => drafted.filter((word) => word.start < piece.end && word.end > piece.start);
  const words = [];
  let [nextI, nextJ] = [0, 0];
  for (const [i, j] of [...common(ours, theirs), [ours.length, theirs.length]]) {
    const replaced = i - nextI > 3 ? [] : ours.slice(nextI, i).flatMap(behind);
    const links = [...new Set(replaced.flatMap((word) => word.links))];
    words.push(...theirs.slice(nextJ, j).map(({ start, end }) => ({ start, end, links, mark: "" })));
    if (j < theirs.length) {
      const [word, last, { start, end }] = [behind(ours[i])[0], words.at(-1), theirs[j]];
      if (word && last?.word === word && last.end === start) last.end = end;
      else words.push({ start, end, links: word?.links ?? [], mark: word?.mark ?? "", word });
    }
    [nextI, nextJ] = [i + 1, j + 1];
  }
  return words;
}
