// Which page is shown. The address ends in #MODEL/DOCUMENT, or at first in #key=KEY.

import { $, say } from "./dom.js";
import { fillHome } from "./home.js";
import { Refusal, ask, modelPath } from "./server.js";
import { Sheet } from "./sheet.js";

let sheet;
let visits = 0;

function show(name) {
  for (const page of document.querySelectorAll("main")) page.hidden = page.id !== name;
}

async function route() {
  if (location.hash.startsWith("#key=")) {
    localStorage.setItem("key", location.hash.slice("#key=".length));
    history.replaceState(null, "", location.pathname);
  }
  const [address, visit] = [location.hash, ++visits];
  const [modelId, id] = address.slice(1).split("/");
  say("");
  const closing = sheet?.close();
  sheet = null;
  await closing;
  try {
    const offered = await ask("GET", "desk");
    const model = offered.models.find((own) => encodeURIComponent(own.id) === modelId);
    const path = model && `${modelPath(model)}/documents/${encodeURIComponent(id)}`;
    const found = path && (await ask("GET", path));
    if (!found) await fillHome(offered);
    if (visit !== visits) return;
    document.title = found ? `${found.name} · adika` : "adika";
    show(found ? "sheet" : "home");
    if (found) sheet = new Sheet(model, path, found);
    else $("pasted").focus();
  } catch (error) {
    if (error.status === 404 && address) {
      history.replaceState(null, "", location.pathname);
      await route();
    } else if (error.status === 403) {
      show("locked");
      $("key").focus();
      if (!localStorage.getItem("key")) return;
    }
    throw error;
  }
}

$("key-form").onsubmit = (event) => {
  event.preventDefault();
  localStorage.setItem("key", $("key").value);
  route();
};
for (const own of document.querySelectorAll("dialog .close")) own.onclick = () => own.closest("dialog").close();
addEventListener("unhandledrejection", (event) => {
  say(event.reason.message, true);
  if (event.reason instanceof Refusal) event.preventDefault();
});
addEventListener("hashchange", route);
route();
