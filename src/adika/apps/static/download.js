// Downloading the document. The rows are first brought up to date, so that the file has what the page shows.

import { $, counted, make, say } from "./dom.js";
import { isOutdated } from "./drafter.js";
import { send } from "./server.js";

const AT_ONCE = 20;

/** Returns false if the person stops it. */
async function draftAll(sheet) {
  const total = sheet.rows.filter(isOutdated).length;
  const shown = total > AT_ONCE;
  if (shown) $("waiting").showModal();
  try {
    for (let due; (due = sheet.rows.filter(isOutdated)).length;) {
      if (sheet.signal.aborted || (shown && !$("waiting").open)) return false;
      Object.assign($("progress"), { max: total, value: total - due.length });
      $("progress-count").textContent = `${counted(total - due.length)} of ${counted(total)}`;
      await sheet.drafter.fetch(due.slice(0, AT_ONCE));
    }
    return true;
  } finally {
    $("waiting").close();
  }
}

export async function download(sheet) {
  if ($("download").ariaBusy) return;
  $("download").ariaBusy = "true";
  try {
    await sheet.outbox.flush();
    await sheet.refresh();
    if (!(await sheet.drafter.during(() => draftAll(sheet)))) return;
    if (!(await sheet.outbox.flush()))
      return say(`The file would lack your latest edits. ${$("saving").textContent}`, true);
    const href = URL.createObjectURL(await (await send("GET", `${sheet.path}/file`)).blob());
    make("a", {
      href,
      download: sheet.name.replace(/(\.[^.]*)?$/, (ending) => `.${sheet.model.target.code}${ending}`),
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    $("download").ariaBusy = null;
  }
}
