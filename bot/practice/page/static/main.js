// Puts one or two seats on the page, and keeps them up to date.

import { memory } from "./memory.js";
import { Pane } from "./pane.js";
import { ask, watch } from "./server.js";

const wide = matchMedia("(min-width: 900px)");
const [split, start, lost] = ["#split", "#start", "#lost"].map((it) => document.querySelector(it));
const [first, second] = memory.panes.map((state) => new Pane(state, { onActivity: begin, onMoved: bringAlong, onDrawn: notePlace }));
document.querySelector("main").append(first.root, second.root);

function refresh() {
  second.root.hidden = !(memory.split && wide.matches);
  split.ariaPressed = !second.root.hidden;
  return Promise.all([first, second].filter((it) => !it.root.hidden).map((it) => it.refresh()));
}

/** Two seats that sat in one channel go to a fight's thread together. */
function bringAlong(from, to) {
  for (const pane of [first, second]) if (!pane.root.hidden && pane.state.place === from) pane.go({ place: to });
}

/** Gives each channel that is opened an entry in the history, so that the browser's Back stays here. */
function notePlace() {
  const { place } = first.state;
  if (!history.state) history.replaceState({ place: "" }, "");
  if (history.state.place === place) return;
  history[isReturning ? "replaceState" : "pushState"]({ place }, "");
}

let isReturning = false;
addEventListener("popstate", async ({ state }) => {
  document.querySelector("dialog").close();
  first.state.place = state?.place ?? "";
  memory.split &&= Boolean(first.state.place);
  // This seat may not be able to go there, and is then shown the table in its place.
  isReturning = true;
  await refresh();
  isReturning = false;
});

async function begin(card) {
  if (card.parentElement.querySelector("[aria-busy=true]")) return;
  const { activity, as: seat, beside } = card.dataset;
  card.ariaBusy = true;
  try {
    const { place } = await ask("begin", {}, [["activity", activity]]);
    Object.assign(first.state, { seat, place, tip: { key: activity, place } });
    if (beside) Object.assign(second.state, { seat: beside, place });
    memory.split = Boolean(beside);
    await refresh();
    first.feed.focusOn();
  } catch (refusal) {
    first.box.refuse(refusal.message);
  }
  card.ariaBusy = false;
}

start.onclick = async () => {
  memory.split = false;
  first.state.place = "";
  await refresh();
  first.root.querySelector("[data-activity]").focus();
};
split.onclick = () => {
  memory.split = !memory.split;
  if (second.state.seat === first.state.seat) second.state.seat = first.state.seat === "GM" ? "Alice" : "GM";
  second.state.place = first.state.place || "table";
  refresh();
};
wide.onchange = refresh;

// A slash typed anywhere starts a command.
addEventListener("keydown", ({ key, target }) => {
  if (key !== "/" || target.closest("textarea, dialog")) return;
  (second.root.contains(target) ? second : first).box.input.focus();
});

refresh();
watch(
  () => {
    lost.hidden = true;
    refresh();
  },
  () => (lost.hidden = false),
);
