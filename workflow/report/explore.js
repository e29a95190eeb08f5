// Corpus text enters the page only as text nodes, by `make`.
const byId = (id) => document.getElementById(id);
const WORDS = 15;
const SENTENCES = 5;

function make(tag, content, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...[content].flat());
  return element;
}

function fill(table, bodies) {
  table.replaceChildren(...(table.tHead ? [table.tHead] : []), ...bodies);
}

function watch(ids, draw) {
  for (const id of ids) byId(id).addEventListener("input", draw);
  draw();
}

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("views").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function drawLexicon({ lexicons }) {
  const query = byId("query").value.trim().normalize("NFC").toLowerCase();
  const unseen = byId("unseen").checked;
  // The word itself, then the words that it translates, then those that start with it or hold it.
  const ranks = [[], [], [], []];
  for (const entry of lexicons[byId("lexicon-system").selectedIndex]) {
    const [word, seen, translations] = entry;
    const tests = [word === query, translations.some(([e]) => e === query), word.startsWith(query), word.includes(query)];
    if (!(unseen && seen)) ranks[tests.indexOf(true)]?.push(entry);
  }
  const found = ranks.flat();
  const rows = found.slice(0, WORDS).map(([word, seen, translations]) => {
    const shown = translations.flatMap(([e, p]) => [make("bdi", e), make("small", ` ${p.toFixed(2)}\u2003`)]);
    return make("tr", [make("td", word, { dir: "auto" }), make("td", shown), make("td", `${seen}`, { className: "n" })]);
  });
  fill(byId("lexicon"), [make("tbody", rows)]);
  byId("matches").textContent = `Showing ${rows.length} of ${found.length} words.`;
}

function drawMatrix({ pairs }) {
  byId("pair").max = pairs.length;
  const pair = pairs[byId("pair").value - 1];
  if (!pair) return;
  const [source, target] = [pair.source.split(" "), pair.target.split(" ")];
  const [first, second] = ["links-first", "links-second"].map((id) => new Set(pair.links[byId(id).selectedIndex].split(" ")));
  const kinds = [["", ""], ["first", "●"], ["second", "×"], ["both", "■"]];
  const rows = source.map((f, i) => {
    const cells = target.map((e, j) => {
      const [className, sign] = kinds[first.has(`${i}-${j}`) + 2 * second.has(`${i}-${j}`)];
      return make("td", sign, { className, title: `${f} – ${e}` });
    });
    return make("tr", [make("th", f, { scope: "row" }), ...cells]);
  });
  const heads = target.map((e) => make("th", make("span", e), { scope: "col" }));
  byId("matrix").replaceChildren(make("thead", make("tr", [make("th", ""), ...heads])), make("tbody", rows));
  byId("pair-line").textContent = `of ${pairs.length}: line ${pair.line} of common/train.source`;
}

function drawSentences({ systems, sentences }, page) {
  const [own, other] = [byId("compared").selectedIndex, byId("against").selectedIndex];
  const gain = (row) => row.chrf[own] - row.chrf[other];
  const sign = [-1, 1, 0][byId("order").selectedIndex];
  const found = sentences.filter((row) => !byId("marked").checked || row.pieces[own].length > 1);
  found.sort((a, b) => sign * (gain(a) - gain(b)));
  const line = (label, content) => make("tr", [make("th", label, { scope: "row" }), make("td", content, { dir: "auto" })]);
  const marked = (pieces) => pieces.map((piece, place) => (place % 2 ? make("mark", piece) : piece));
  const bodies = found.slice(page * SENTENCES, (page + 1) * SENTENCES).map((row) =>
    make("tbody", [
      line(make("span", gain(row).toFixed(1), { className: "gain" }), make("small", `${row.set}, line ${row.line}`)),
      line("(source)", row.source),
      line("(reference)", row.reference),
      ...[own, other].map((system) => line(systems[system], marked(row.pieces[system]))),
    ]),
  );
  fill(byId("sentences"), bodies);
  const pages = Math.max(Math.ceil(found.length / SENTENCES), 1);
  byId("previous").disabled = page === 0;
  byId("next").disabled = page + 1 === pages;
  byId("page").textContent = `Page ${page + 1} of ${pages}`;
}

for (const button of document.querySelectorAll("button[data-name]")) {
  const { name, text } = button.dataset;
  button.onclick = () => make("a", "", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
}

const views = await unpack();
watch(["lexicon-system", "query", "unseen"], () => drawLexicon(views));
watch(["links-first", "links-second", "pair"], () => drawMatrix(views));
if (views.sentences.length) {
  let page = 0;
  watch(["compared", "against", "order", "marked"], () => drawSentences(views, (page = 0)));
  byId("previous").onclick = () => drawSentences(views, --page);
  byId("next").onclick = () => drawSentences(views, ++page);
}
