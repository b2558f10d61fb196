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
  /** The message that the person is using, which newer ones must not push off the screen. */
  #heldId = null;

  constructor(root) {
    this.scroller = root.querySelector(".scroller");
    this.list = root.querySelector(".messages");
    this.newer = root.querySelector(".newer");
    this.newer.onclick = () => this.follow();
    this.scroller.onscroll = () => this.#noteScroll();
    // Pictures arrive after their messages, and a phone's keyboard takes half the screen.
    const sizes = new ResizeObserver(() => this.#keepUp());
    sizes.observe(this.list);
    sizes.observe(this.scroller);
    this.list.addEventListener("toggle", () => this.#keepUp(), true);
    this.list.addEventListener("keydown", ({ key, target }) => {
      const menu = target.closest("details[open]");
      if (key === "Escape" && menu) closeMenu(menu);
    });
  }

  get newest() {
    return BigInt(this.list.lastElementChild?.dataset.id ?? 0);
  }

  get openMenu() {
    return this.list.querySelector("details[open]");
  }

  get #isAtEnd() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight < 24;
  }

  show(messages) {
    this.#noteScroll();
    const [before, focused] = [this.newest, document.activeElement];
    const hadFocus = this.list.contains(focused);
    const menu = this.openMenu;
    patch(this.list, messages);
    if (menu && !menu.isConnected) this.#reopen(menu);
    if (hadFocus && !focused.isConnected) this.focusOn(focused.closest(".message").dataset.id, focused);
    this.#keepUp();
    if (this.newest > before && !this.#isAtEnd) this.newer.hidden = false;
  }

  follow() {
    this.#hold(null);
  }

  /** Shows what came of a person's own action. `before` was the newest message until then. */
  showOutcome(before, pressedId) {
    const added = [...this.list.children].filter((message) => BigInt(message.dataset.id) > before);
    const pressed = this.#message(pressedId);
    const answer = added.findLast((message) => message.matches(".private"));
    const isBoardNext = added.some((message) => message.querySelector("[data-board]"));
    const card = pressed?.matches(".private") && pressed.querySelector(CONTROLS) ? pressed : null;
    if (added.length || card) this.#hold(isBoardNext ? null : (answer ?? card));
  }

  #hold(message) {
    this.#heldId = message?.dataset.id;
    this.#following = true;
    this.#keepUp();
  }

  /** Scrolls to the end, or as far towards it as leaves an open menu or a held message in view. */
  #keepUp() {
    const { scroller, openMenu } = this;
    if (openMenu) openMenu.scrollIntoView({ block: "nearest" });
    else if (this.#following) {
      const held = this.#message(this.#heldId);
      // Of one that is too tall, the end is kept if it has buttons, and otherwise the start.
      const excess = held?.querySelector(CONTROLS) ? Math.max(0, held.offsetHeight - scroller.clientHeight) : 0;
      scroller.scrollTop = held ? held.offsetTop - this.list.offsetTop + excess : scroller.scrollHeight;
      this.newer.hidden = this.#isAtEnd || held === this.list.lastElementChild;
    }
    this.#top = scroller.scrollTop;
  }

  /** A message that is redrawn under someone's hand keeps its open menu and their ticks. */
  #reopen(old) {
    const menus = this.#message(old.closest(".message").dataset.id)?.querySelectorAll("details") ?? [];
    const menu = [...menus].find(({ dataset }) => dataset.menu === old.dataset.menu);
    if (!menu) return;
    const ticked = [...old.querySelectorAll(":checked")].map(({ value }) => value);
    for (const box of menu.querySelectorAll("input")) box.checked = ticked.includes(box.value);
    menu.open = true;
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
    const nameOf = (control) => control?.closest("details")?.firstElementChild.title ?? control?.textContent;
    const same = controls.find((control) => nameOf(control) === nameOf(old));
    const target = same ?? controls[0] ?? this.list.lastElementChild?.querySelector(CONTROLS);
    (target ?? this.scroller).focus({ preventScroll: true });
  }

  #message(id) {
    return [...this.list.children].find((it) => it.dataset.id === id);
  }

  /** Only the person's own scrolling changes what is followed: the end also moves as things load. */
  #noteScroll() {
    const moved = this.scroller.scrollTop - this.#top;
    if (this.#isAtEnd) this.#following = this.newer.hidden = true;
    else if (moved < 0 || (moved > 0 && this.#heldId)) this.#following = false;
    if (moved > 0 && this.#isAtEnd) this.#heldId = null;
    this.#top = this.scroller.scrollTop;
  }
}
