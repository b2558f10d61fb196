// Changing the page without disturbing what someone is doing on it.

import { showTimes } from "./times.js";

const sources = new WeakMap();
let pressing = Promise.resolve();
let release = () => {};

addEventListener("pointerdown", () => {
  release();
  pressing = new Promise((resolve) => (release = resolve));
}, true);
// A tap's click comes a moment after the finger lifts, and a drag brings none.
for (const [type, wait] of [["click", 0], ["pointerup", 300], ["pointercancel", 0], ["contextmenu", 0]]) {
  addEventListener(type, () => setTimeout(release, wait), true);
}
addEventListener("blur", () => release());

/** Resolves once no press is under way, since a button that moves in mid-press loses it. */
export async function handsOff() {
  for (let waited; waited !== pressing; ) await (waited = pressing);
}

/** Makes `parent` hold these [key, html] pieces, leaving alone any that have not changed. */
export function patch(parent, pieces) {
  const old = new Map([...parent.children].map((it) => [sources.get(it).key, it]));
  const wanted = pieces.map(([key, html]) => {
    const kept = old.get(key);
    return kept && sources.get(kept).html === html ? kept : build(key, html);
  });
  const keep = new Set(wanted);
  for (const element of old.values()) if (!keep.has(element)) element.remove();
  wanted.forEach((element, at) => {
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at] ?? null);
  });
}

function build(key, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const element = template.content.firstElementChild;
  sources.set(element, { key, html });
  showTimes(element);
  // The page's security policy forbids style attributes.
  for (const it of element.querySelectorAll("[data-colour]")) it.style.borderLeftColor = it.dataset.colour;
  return element;
}
