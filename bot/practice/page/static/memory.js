// What outlasts a reload. Each tab has its own, so two tabs can be two people.

const KEY = "ringside-2";

export const memory = {
  panes: [
    { seat: "Alice", place: "", drafts: {}, tip: null },
    { seat: "GM", place: "table", drafts: {}, tip: null },
  ],
  split: false,
  seen: {},
  ...recall(),
};

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return {};
  }
}

addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify(memory)));
