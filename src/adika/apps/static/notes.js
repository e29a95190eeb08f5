// What stands under a row: two texts to choose from, a doubt, signs that it lacks, and a near match.

import { button, make, wrapped } from "./dom.js";
import { directionOf, isConfirmed, ranges, textOf } from "./words.js";

const note = (className, ...children) => make("div", { className: `note ${className}` }, ...children);

function conflict(sheet, row) {
  const theirs = make("bdi", {}, row.conflict.text ?? row.conflict.draft);
  const choose = (mine) => () => sheet.settle(row, mine);
  const cause = make(
    "p",
    { role: "alert" },
    "In another tab or window, this row was changed to: ",
    make("b", {}, theirs),
  );
  return note("buttons conflict", cause, button("Keep mine", choose(true)), button("Take that", choose(false)));
}

function doubt(sheet, row) {
  const cause = make("p", { role: "alert" }, `Not confirmed: ${row.doubt}.`);
  return note(
    "buttons doubt",
    cause,
    button("It is right: confirm", () => sheet.confirmations.confirm(row, true)),
  );
}

function lacking(sheet, row, signs) {
  const cause = make("p", {}, "A numbered sign stands for a picture, a field or code. Put in those that are missing:");
  const insert = (sign) => () => sheet.replace(row, row.view.area.selectionStart, row.view.area.selectionStart, sign);
  return note("buttons lacking", cause, ...signs.map((sign) => button(sign, insert(sign))));
}

/** Its source is shown with the changes that would make it this row's. */
function match(sheet, row, { source, target, score, differences }) {
  const [ours, theirs] = [ranges(row.source), ranges(source)];
  const parts = differences.map(([a, b, c, d]) => ({ ...theirs(c, d), own: ours(a, b) }));
  const change = (old, { own, start, end }) => {
    const now = row.source.slice(own.start, own.end);
    const gap = (at) => (!old && /\S/.test(source[at] ?? "") ? " " : "");
    return make(
      "span",
      {},
      gap(start - 1),
      old && make("del", {}, old),
      old && now && " ",
      now && make("ins", {}, now),
      gap(end),
    );
  };
  const title = make("small", {}, `${Math.floor(100 * score + 1e-6)}% match in the memory`);
  return note(
    "match",
    make(
      "div",
      { className: "buttons" },
      title,
      button("Use this", () => sheet.replace(row, 0, Infinity, target)),
    ),
    make("p", { dir: directionOf(source) }, ...wrapped(source, parts, change)),
    make("p", { dir: directionOf(target) }, target),
  );
}

export function notesOf(sheet, row) {
  const text = textOf(row);
  const signs = text ? [...row.signs].filter((sign) => !text.includes(sign)) : [];
  const matches = isConfirmed(row) ? [] : (row.details?.matches ?? []);
  return [
    row.conflict && conflict(sheet, row),
    row.doubt && doubt(sheet, row),
    signs.length && lacking(sheet, row, signs),
    ...matches.filter((own) => own.differences.length || own.target !== text).map((own) => match(sheet, row, own)),
  ].filter(Boolean);
}
