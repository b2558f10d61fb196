// The list above the command box. The server decides what is in it.

let lists = 0;

export class Suggestions {
  #offer = null;
  #active = -1;

  constructor(root, input, onPick) {
    this.input = input;
    this.panel = root.querySelector(".offer");
    this.list = this.panel.querySelector("ul");
    this.list.id = `suggestions-${++lists}`;
    input.setAttribute("aria-controls", this.list.id);
    this.panel.onmousedown = (event) => event.preventDefault(); // Keeps the focus in the box.
    this.list.onclick = ({ target }) => {
      const at = [...this.list.children].indexOf(target.closest("li"));
      if (at >= 0) onPick(this.#offer.items[at]);
    };
  }

  get first() {
    return this.#offer?.items[0];
  }

  get highlighted() {
    return this.#offer?.items[this.#active];
  }

  /** Whether the line is still short of a command's name. */
  get namesCommands() {
    return Boolean(this.first && !this.#offer.title);
  }

  show(offer) {
    this.#offer = offer;
    this.panel.hidden = !offer?.title && !this.first;
    this.input.setAttribute("aria-expanded", Boolean(this.first));
    this.panel.querySelector(".hint strong").textContent = offer?.title ?? "";
    this.panel.querySelector(".hint span").textContent = offer?.hint || "Pick a command, or keep typing.";
    this.list.replaceChildren(...(offer?.items ?? []).map((item, at) => this.#row(item, at)));
    this.list.scrollTop = 0;
    this.highlight(-1);
  }

  move(step) {
    const count = this.list.children.length;
    this.highlight(this.#active < 0 && step < 0 ? count - 1 : (this.#active + step + count) % count);
  }

  highlight(at) {
    this.list.children[this.#active]?.setAttribute("aria-selected", false);
    const row = this.list.children[(this.#active = at)];
    row?.setAttribute("aria-selected", true);
    row?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", row?.id ?? "");
  }

  #row({ label, detail }, at) {
    const row = Object.assign(document.createElement("li"), { id: `${this.list.id}-${at}` });
    row.setAttribute("role", "option");
    row.append(
      Object.assign(document.createElement("b"), { textContent: label }),
      Object.assign(document.createElement("span"), { textContent: detail }),
    );
    return row;
  }
}
