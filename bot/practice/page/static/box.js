// The box in which commands and chat are typed.

import { handsOff } from "./patch.js";
import { ask } from "./server.js";
import { Suggestions } from "./suggestions.js";

export class Box {
  #files = new Map();
  #lastSent = new Map();
  #asked = 0;
  #answered = 0;
  #offered = Promise.resolve();
  #fileItem = null;
  #seat = "";

  constructor(root, pane) {
    this.pane = pane;
    this.input = root.querySelector("textarea");
    this.refusal = root.querySelector(".refusal");
    this.attach = root.querySelector(".attach");
    this.chooser = root.querySelector("[type=file]");
    this.suggestions = new Suggestions(root, this.input, (item) => this.#pick(item));
    this.changeSeat(pane.state.seat);
    this.input.oninput = () => this.#edited();
    this.input.onclick = () => this.#suggest();
    this.input.onblur = () => handsOff().then(() => document.activeElement !== this.input && this.#close());
    this.input.onkeydown = (event) => {
      if (!event.isComposing && this.#key(event)) event.preventDefault();
    };
    this.attach.onclick = () => this.chooser.click();
    this.chooser.onchange = () => this.#attach(this.chooser.files[0]);
    root.onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
  }

  get #head() {
    return this.input.value.slice(0, this.input.selectionStart);
  }

  /** Each seat has its own unsent text, which may be a GM's secret. */
  changeSeat(seat) {
    if (seat === this.#seat) return;
    this.#seat = seat;
    this.input.value = this.pane.state.drafts[seat] ?? "";
    this.attach.hidden = true;
    this.refuse("");
    this.#close();
  }

  refuse(reason) {
    this.refusal.textContent = reason;
  }

  write(head, tail = "") {
    this.input.value = head + tail;
    this.input.setSelectionRange(head.length, head.length);
    this.input.focus();
    this.#edited();
  }

  /** Gives whether the key was used. */
  #key({ key, shiftKey }) {
    const { first, highlighted } = this.suggestions;
    if (key === "Enter" && !shiftKey) highlighted ? this.#pick(highlighted) : this.#enter();
    else if (key === "Tab" && !shiftKey && (first || this.#answered < this.#asked)) this.#complete(highlighted);
    else if (key === "ArrowDown" && first) this.suggestions.move(1);
    else if (key === "ArrowUp" && first) this.suggestions.move(-1);
    else if (key === "ArrowUp" && !this.input.value) this.write(this.#lastSent.get(this.pane.state.seat) ?? "");
    else if (key === "Escape") this.#close();
    else return false;
    return true;
  }

  async #enter() {
    // Only a line this short can be half a command's name, and the list may be a key behind it.
    const line = this.input.value;
    if (!/^\s*\/\S*( \S*)?$/.test(line)) return this.#send();
    await this.#offered;
    if (line !== this.input.value) return;
    if (this.suggestions.namesCommands && this.#head === line) this.#pick(this.suggestions.first);
    else this.#send();
  }

  async #complete(item) {
    if (!item) await this.#offered;
    if ((item ??= this.suggestions.first)) this.#pick(item);
  }

  #pick(item) {
    if (item.wants_file) {
      this.#fileItem = item;
      this.chooser.click();
    } else this.write(item.text, this.input.value.slice(this.#head.length));
  }

  #attach(file) {
    if (!file) return;
    const name = file.name.replaceAll('"', "'");
    this.#files.set(name, file);
    this.write(`${this.#fileItem.text}${name.includes(":") ? `"${name}"` : name} `, this.input.value.slice(this.#head.length));
    this.chooser.value = "";
  }

  #edited() {
    this.pane.state.drafts[this.#seat] = this.input.value;
    this.refuse("");
    this.suggestions.highlight(-1);
    this.#suggest();
  }

  #suggest() {
    if (!this.#head.trimStart().startsWith("/")) {
      this.attach.hidden = true;
      return this.#close();
    }
    const turn = ++this.#asked;
    // One at a time, skipping any that a later key has overtaken.
    this.#offered = this.#offered.then(async () => {
      if (turn !== this.#asked) return;
      const offer = await ask("suggest", this.pane.where, [["line", this.#head]]).catch(() => null);
      await handsOff();
      if (turn !== this.#asked) return;
      this.#answered = turn;
      this.suggestions.show(offer);
      this.#fileItem = offer?.items.find((it) => it.wants_file);
      this.attach.hidden = !this.#fileItem;
    });
  }

  #close() {
    this.#answered = ++this.#asked;
    this.suggestions.show(null);
  }

  async #send() {
    const line = this.input.value;
    if (!line.trim()) return;
    const files = [...this.#files].filter(([name]) => line.includes(name));
    const seat = this.#seat;
    this.#lastSent.set(seat, line);
    this.write("");
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) this.input.blur();
    const fields = [["line", line], ...files.map(([name, file]) => ["file", new File([file], name)])];
    try {
      await this.pane.act("send", fields);
    } catch (refusal) {
      if (seat !== this.#seat) return;
      // Whatever was typed meanwhile stays, and the up arrow can still bring the line back.
      if (!this.input.value) this.write(line);
      this.refuse(refusal.message);
    }
  }
}
