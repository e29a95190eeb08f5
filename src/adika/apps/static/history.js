// Undo, for typing and confirmations in the order of their making. The browser's own would reach into other rows.

const PAUSE = 1000;

export class History {
  #done = [];
  #undone = [];

  constructor(sheet) {
    this.sheet = sheet;
  }

  get isEmpty() {
    return !this.#done.length;
  }

  /** Before a row's text changes. A run of typing is one step, but typing over a selection starts another. */
  edited(row, text, typed) {
    const [last, now] = [this.#done.at(-1), Date.now()];
    this.#undone = [];
    const continues = typed && last?.row === row && now - last.typedAt < PAUSE;
    if (continues && Math.abs(text.length - row.text?.length) <= 2) last.typedAt = now;
    else this.#done.push({ row, text: row.text, typedAt: typed ? now : 0 });
  }

  /** `learned` will say whether the confirmation went through. */
  confirmed(row, learned) {
    const step = { row, learned };
    this.#done.push(step);
    learned.then((own) => own || this.#remove((other) => other === step));
  }

  takenBack(row) {
    const step = this.#done.findLast((own) => own.row === row && own.learned);
    this.#remove((own) => own === step);
  }

  /** Another tab has changed it, and an undo here would overwrite that. */
  forget(row) {
    this.#remove((own) => own.row === row);
  }

  #remove(unwanted) {
    [this.#done, this.#undone] = [this.#done, this.#undone].map((steps) => steps.filter((own) => !unwanted(own)));
    this.sheet.tools.draw();
  }

  #restore({ row, text }, opposite) {
    opposite.push({ row, text: row.text, typedAt: 0 });
    this.sheet.completer.dismiss();
    this.sheet.setText(row, text);
    this.sheet.goTo(row);
  }

  /** A key that is `held` stops at a confirmation. */
  async undo(held = false) {
    if (this.isEmpty || (held && this.#done.at(-1).learned)) return;
    const step = this.#done.pop();
    if (!step.learned) return this.#restore(step, this.#undone);
    this.sheet.goTo(step.row);
    if (await step.learned) await this.sheet.confirmations.undo(step.row);
  }

  redo() {
    if (this.#undone.length) this.#restore(this.#undone.pop(), this.#done);
  }
}
