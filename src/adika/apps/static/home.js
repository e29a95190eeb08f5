// The first page: a new text or file, and the saved documents of all models.

import { $, button, counted, make, say } from "./dom.js";
import { forget } from "./outbox.js";
import { ask, modelPath } from "./server.js";

let offered;

const title = (model) => `${model.source.name} to ${model.target.name}`;
const address = (model, id) => `#${encodeURIComponent(model.id)}/${id}`;

function entry(model, { id, name, changed, rows, confirmed }) {
  const path = `${modelPath(model)}/documents/${id}`;
  const when = new Date(1000 * changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const about = `${title(model)} · ${counted(confirmed)} of ${counted(rows)} confirmed · ${when}`;
  async function remove() {
    if (!confirm(`Delete “${name}” and your edits to it? What the model has learned from it stays.`)) return;
    await ask("DELETE", path);
    forget(path);
    await list();
  }
  const link = make("a", { href: address(model, id) }, make("b", {}, make("bdi", {}, name)), make("small", {}, about));
  return make("li", {}, link, button("Delete", remove, { className: "quiet", ariaLabel: `Delete ${name}` }));
}

async function list() {
  const read = async (model) => (await ask("GET", `${modelPath(model)}/documents`)).map((own) => [model, own]);
  const found = (await Promise.all(offered.models.map(read))).flat().sort((a, b) => b[1].changed - a[1].changed);
  $("documents").replaceChildren(...found.map((own) => entry(...own)));
}

/** Returns whether it was added. */
async function add(body, size) {
  if ($("new").ariaBusy) return false;
  if (size > offered.most_bytes) {
    say(`This is over the limit of ${counted(offered.most_bytes)} bytes; divide it.`, true);
    return false;
  }
  const model = offered.models[$("model").selectedIndex];
  $("new").ariaBusy = "true";
  try {
    location.hash = address(model, (await ask("POST", `${modelPath(model)}/documents`, body)).id);
    return true;
  } finally {
    $("new").ariaBusy = null;
  }
}

function addFile(files) {
  if (files.length > 1) return say("Drop one file at a time.", true);
  const form = new FormData();
  form.append("file", files[0]);
  return add(form, files[0].size);
}

export async function fillHome(given) {
  offered = given;
  const chosen = localStorage.getItem("model");
  $("model").replaceChildren(...offered.models.map((own) => new Option(title(own), own.id, false, own.id === chosen)));
  $("model-choice").hidden = offered.models.length === 1;
  $("only-model").textContent = offered.models.length === 1 ? title(offered.models[0]) : "";
  $("endings").textContent = offered.endings.map((own) => `.${own}`).join(" ");
  $("pasted").value ||= localStorage.getItem("pasted") ?? "";
  await list();
}

$("model").onchange = () => localStorage.setItem("model", $("model").value);
// A longer text was pasted from somewhere, and would take the room that unsaved rows need.
$("pasted").oninput = ({ target }) => localStorage.setItem("pasted", target.value.length < 1e5 ? target.value : "");
$("pasted").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("new").requestSubmit();
};
$("new").onsubmit = async (event) => {
  event.preventDefault();
  if (await add({ text: $("pasted").value }, $("pasted").value.length)) {
    $("pasted").value = "";
    localStorage.removeItem("pasted");
  }
};
$("choose").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  if (target.files.length) addFile(target.files);
  target.value = "";
};
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    // The browser would leave the page for the file.
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    if ($("home").hidden) say("To open another file, go back to your documents.");
    else addFile(event.dataTransfer.files);
  });
}
