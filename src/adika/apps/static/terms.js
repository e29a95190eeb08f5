// The dialog in which terms are added, listed and removed.

import { $, button, make, say } from "./dom.js";
import { ask, modelPath } from "./server.js";

/** [source, translation]: the side that is selected, or the word at the cursor, and what is linked to it. */
function selected({ view }) {
  const { selectionStart, selectionEnd, value } = view.area;
  const places = view.selectedSource();
  if (places.length) {
    const words = view.linkedTo(places);
    return [getSelection().toString().trim(), words.map(({ start, end }) => value.slice(start, end)).join(" ")];
  }
  const { start, end } = (selectionStart === selectionEnd && view.wordAtCaret()) || {
    start: selectionStart,
    end: selectionEnd,
  };
  const links = view.words.filter((word) => word.start < end && word.end > start).flatMap((word) => word.links);
  return [view.sourceText([...new Set(links)]), value.slice(start, end).trim()];
}

/** With a `row`, it starts from what is selected there, and closes when that is added. */
export async function showTerms(sheet, row) {
  const path = `${modelPath(sheet.model)}/terms`;
  function list(terms) {
    const entry = ({ source, target }) => {
      const remove = button("Remove", () => set(source, null), { className: "quiet", ariaLabel: `Remove ${source}` });
      return make(
        "li",
        {},
        make("span", {}, make("bdi", {}, source)),
        make("span", {}, make("bdi", {}, target || source)),
        remove,
      );
    };
    $("term-list").replaceChildren(...terms.map(entry));
  }
  async function set(source, target) {
    try {
      list(await ask("PUT", path, { source, target }));
    } catch (error) {
      $("term-fault").textContent = error.message;
      return false;
    }
    $("term-fault").textContent = "";
    $("term-source").focus();
    sheet.drafter.outdate(0);
    sheet.drafter.run();
    return true;
  }
  $("term-form").onsubmit = async (event) => {
    event.preventDefault();
    if (!(await set($("term-source").value, $("term-target").value))) return;
    $("term-form").reset();
    if (!row) return;
    $("terms").close();
    sheet.goTo(row);
    say("The term is added. Rows that you have not edited are drafted again.");
  };
  [$("term-source").value, $("term-target").value] = row ? selected(row) : ["", ""];
  $("term-fault").textContent = "";
  sheet.menu.close();
  $("terms").showModal();
  const first = $($("term-source").value ? "term-target" : "term-source");
  first.focus();
  first.select();
  list(await ask("GET", path));
}
