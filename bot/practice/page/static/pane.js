// One seat's view of the table: its channels, the messages in one of them, and its box.

import { Box } from "./box.js";
import { Feed, closeMenu } from "./feed.js";
import { openForm } from "./form.js";
import { memory } from "./memory.js";
import { handsOff, patch } from "./patch.js";
import { ask } from "./server.js";

function hasNewTicks(menu) {
  return [...menu.querySelectorAll("input")].some((box) => box.checked !== box.defaultChecked);
}

export class Pane {
  #asked = 0;
  #drawn = Promise.resolve();
  #showing = "";
  #acting = 0;

  /** `state.place` is empty on the first screen. */
  constructor(state, { onActivity, onMoved, onDrawn }) {
    this.state = state;
    this.onMoved = onMoved;
    this.onDrawn = onDrawn;
    this.root = document.querySelector("#pane").content.firstElementChild.cloneNode(true);
    this.nav = this.root.querySelector(".places");
    this.tip = this.root.querySelector(".tip");
    this.feed = new Feed(this.root);
    this.box = new Box(this.root.querySelector(".box"), this);
    this.tip.querySelector(".quiet").onclick = () => this.go({ tip: null });
    this.root.onclick = (event) => {
      const target = event.target.closest("button, a");
      const data = target?.dataset ?? {};
      if (data.go || data.type) event.preventDefault();
      if (data.seat) this.go({ seat: data.seat });
      else if (data.go) this.go({ place: data.go }).then(() => this.feed.jumpTo(data.to));
      else if (data.type) this.box.write(data.type);
      else if (data.run) this.#run(target);
      else if (data.activity) onActivity(target);
      else if (data.control || "dismiss" in data) this.#use(target);
    };
  }

  get where() {
    return { seat: this.state.seat, place: this.state.place };
  }

  /** The activity whose tips are shown here, if any. */
  get #guide() {
    const { tip, place } = this.state;
    return tip?.place === place ? tip.key : "";
  }

  go(changes) {
    Object.assign(this.state, changes);
    return this.refresh();
  }

  /** One at a time, skipping any that a later one has overtaken. */
  async refresh() {
    const turn = ++this.#asked;
    this.#drawn = this.#drawn.then(async () => {
      if (turn !== this.#asked) return;
      const where = this.where;
      const view = await ask("view", { ...where, activity: this.#guide }).catch(() => null);
      await handsOff();
      if (view && where.seat === this.state.seat && where.place === this.state.place) this.#draw(view);
    });
    for (let waited; waited !== this.#drawn; ) await (waited = this.#drawn);
  }

  /** Does something as this seat and follows where it leads. Throws the reason if it is refused. */
  async act(path, fields, { query = {}, pressedId, accepted = () => {} } = {}) {
    const [where, newest] = [this.where, this.feed.newest];
    this.box.refuse("");
    this.root.ariaBusy = Boolean(++this.#acting);
    try {
      const { place, form } = await ask(path, { ...where, activity: this.#guide, ...query }, fields);
      accepted();
      const stayed = where.seat === this.state.seat && where.place === this.state.place;
      if (stayed && place && place !== where.place) {
        if (this.#guide) this.state.tip.place = place;
        this.onMoved(where.place, place);
      }
      await this.go(stayed && place ? { place } : {});
      if (stayed && this.state.place === (where.place || place)) this.feed.showOutcome(newest, pressedId);
      if (form) {
        const query = { ...where, form: form.key };
        openForm(form.html, where.seat, (fields, accepted) => this.act("submit", fields, { query, accepted }));
      }
    } finally {
      this.root.ariaBusy = Boolean(--this.#acting);
    }
  }

  async #run(button) {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = true;
    await this.act("send", [["line", button.dataset.run]]).catch((refusal) => this.box.refuse(refusal.message));
    button.ariaBusy = false;
  }

  async #use(button) {
    if (button.ariaBusy === "true") return;
    const [message, menu] = [button.closest(".message").dataset, button.closest("details")];
    const picked = button.value ? [button] : [...(menu?.querySelectorAll(":checked") ?? [])];
    const fields = [["message", message.id], ["control", button.dataset.control], ...picked.map((it) => ["value", it.value])];
    const newest = this.feed.newest;
    // Ticks count without Done, as they do in Discord when its menu is left.
    const unsent = [...button.closest(".message").querySelectorAll("details")].filter((other) => other !== menu && hasNewTicks(other));
    const ticks = unsent.map((other) => [other.dataset.menu, [...other.querySelectorAll(":checked")].map(({ value }) => value)]);
    fields.push(["ticks", JSON.stringify(Object.fromEntries(ticks))]);
    button.ariaBusy = true;
    try {
      await this.act(button.dataset.control ? "use" : "dismiss", fields, {
        // The message above a thread is shown in it, but belongs to its channel.
        query: { place: message.in },
        pressedId: message.id,
        accepted: () => this.feed.openMenu && closeMenu(this.feed.openMenu),
      });
      const focus = document.activeElement;
      const stillHere = focus === document.body || this.feed.scroller.contains(focus);
      if (stillHere && this.feed.newest !== newest) this.feed.focusOn(String(this.feed.newest));
    } catch (refusal) {
      this.box.refuse(refusal.message);
    }
    button.ariaBusy = false;
  }

  #draw({ place, places, newest, messages, tip }) {
    const { state, root } = this;
    state.place = place?.id ?? "";
    root.ariaLabel = `${state.seat}'s seat`;
    root.dataset.at = place?.kind ?? "start";
    for (const it of root.querySelectorAll("[data-seat]")) it.ariaPressed = it.dataset.seat === state.seat;
    const name = { thread: "this thread", direct: "DMs" }[place?.kind] ?? `#${place?.name ?? "table"}`;
    this.box.input.placeholder = `${state.seat} in ${name}: type /`;

    this.box.changeSeat(state.seat);

    this.tip.hidden = !tip.length;
    patch(this.tip.firstElementChild, tip);

    patch(this.nav, places);
    const seen = (memory.seen[state.seat] ??= {});
    for (const it of this.nav.children) {
      const id = it.dataset.go;
      // A thread has the id of the message that it hangs from, and shows that message too.
      if ([id, newest[id]].includes(state.place)) seen[id] = newest[id];
      it.ariaCurrent = id === state.place;
      it.querySelector(".unread").hidden = BigInt(newest[id]) <= BigInt(seen[id] ?? 0);
    }

    this.feed.show(messages);
    if (this.#showing !== (this.#showing = `${state.seat} ${state.place}`)) {
      this.feed.follow();
      this.nav.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
      this.onDrawn();
    }
  }
}
