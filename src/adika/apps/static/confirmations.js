// Confirming a row, so that the model learns it, and taking that back.

import { say } from "./dom.js";
import { ask } from "./server.js";
import { isConfirmed, textOf } from "./words.js";

export class Confirmations {
  constructor(sheet) {
    this.sheet = sheet;
  }

  /** The cursor moves on at once, so that what is typed next does not land in this row. */
  confirm(row, overruled = false) {
    const { sheet } = this;
    const text = textOf(row);
    if (row.conflict) return say("Choose one of this row's two texts first.");
    if (!text.trim()) return say("There is no translation to confirm.");
    const next = sheet.rows.find((own) => own.number > row.number && !isConfirmed(own));
    sheet.completer.dismiss();
    if (!isConfirmed(row) && !row.confirming) {
      Object.assign(row, { confirming: true, doubt: null });
      const learned = sheet.drafter.during(() => sheet.outbox.inTurn(() => this.#learn(row, text, overruled)));
      sheet.history.confirmed(row, learned);
      row.view.draw();
    }
    sheet.goTo(next ?? row);
  }

  /** Returns whether it was learned. */
  async #learn(row, text, overruled) {
    const { sheet } = this;
    const edits = sheet.edits;
    try {
      if (text !== textOf(row)) return false;
      const answer = await sheet.outbox.write(row, "POST", "/confirmation", { text, as_is: overruled });
      if (!answer) return false;
      const [own, ...next] = answer;
      sheet.adopt(own);
      sheet.drafter.outdate(row.number + 1);
      for (const other of next) sheet.drafter.take(other);
      return true;
    } catch (error) {
      if (error.status === 422) row.doubt = error.message;
      else say(`Row ${row.number + 1} is not confirmed: ${error.message}`, true);
      if (sheet.edits === edits) sheet.goTo(row);
      return false;
    } finally {
      row.confirming = false;
      row.view.draw();
      sheet.count();
    }
  }

  takeBack(row) {
    this.sheet.history.takenBack(row);
    return this.undo(row);
  }

  async undo(row) {
    const { sheet } = this;
    await sheet.outbox.flush();
    await sheet.outbox.inTurn(async () => {
      sheet.adopt(await ask("DELETE", `${sheet.path}/rows/${row.number}/confirmation`));
      sheet.drafter.outdate(row.number);
    });
    sheet.count();
    sheet.drafter.run();
    say(`Row ${row.number + 1} is no longer learned.`);
  }
}
