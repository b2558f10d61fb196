// What outlasts a reload. Each tab has its own, so two tabs can be two people.

const KEY = "ringside";

export const memory = {
  panes: [
    { seat: "Alice", place: "", draft: "", tip: null },
    { seat: "GM", place: "table", draft: "", tip: null },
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
