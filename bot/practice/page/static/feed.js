// A channel's messages, scrolled to follow the play.

import { patch } from "./patch.js";

const CONTROLS = ".row > .control:enabled, summary";

export function closeMenu(menu) {
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus({ preventScroll: true });
  menu.open = false;
}

export class Feed {
  #following = true;
  #top = 0;

  constructor(root) {
    this.scroller = root.querySelector(".scroller");
    this.list = root.querySelector(".messages");
    this.newer = root.querySelector(".newer");
    this.newer.onclick = () => this.follow();
    this.scroller.onscroll = () => this.#noteScroll();
    // Pictures arrive after their messages, and a phone's keyboard takes half the screen.
    const sizes = new ResizeObserver(() => this.#following && this.follow());
    sizes.observe(this.list);
    sizes.observe(this.scroller);
    this.list.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);
    this.list.addEventListener("keydown", ({ key, target }) => {
      const menu = target.closest("details[open]");
      if (key === "Escape" && menu) closeMenu(menu);
    });
  }

  get newest() {
    return BigInt(this.list.lastElementChild?.dataset.id ?? 0);
  }

  show(messages) {
    this.#noteScroll();
    const [before, focused] = [this.newest, document.activeElement];
    const hadFocus = this.list.contains(focused);
    patch(this.list, messages);
    if (hadFocus && !focused.isConnected) this.focusOn(focused.closest(".message").dataset.id, focused);
    if (this.#following) this.follow();
    else if (this.newest > before) this.newer.hidden = false;
  }

  follow() {
    this.#following = this.newer.hidden = true;
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.#top = this.scroller.scrollTop;
  }

  jumpTo(id) {
    const message = this.#message(id);
    if (!message) return;
    message.scrollIntoView({ block: "start" });
    this.#noteScroll();
    message.animate({ backgroundColor: ["#f0b44c44", "transparent"] }, 2000);
  }

  /** Keeps a keyboard's place: on the successor of `old` in that message, or the newest controls. */
  focusOn(id, old) {
    const controls = [...(this.#message(id)?.querySelectorAll(CONTROLS) ?? [])];
    const same = controls.find((it) => it.textContent === old?.textContent);
    const target = same ?? controls[0] ?? this.list.lastElementChild?.querySelector(CONTROLS);
    (target ?? this.scroller).focus({ preventScroll: true });
  }

  #message(id) {
    return [...this.list.children].find((it) => it.dataset.id === id);
  }

  /** Only scrolling up stops the following: the end also moves away when something loads. */
  #noteScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    if (scrollHeight - scrollTop - clientHeight < 24) this.#following = this.newer.hidden = true;
    else if (scrollTop < this.#top) this.#following = false;
    this.#top = scrollTop;
  }
}
