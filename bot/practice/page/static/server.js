// Talking to the practice table's server.

export class Refusal extends Error {}

/** A GET, or with `fields` a POST. Whatever goes wrong is thrown as a Refusal, to be shown. */
export async function ask(path, query, fields) {
  const body = fields && new FormData();
  for (const [name, value] of fields ?? []) body.append(name, value);
  let response;
  try {
    response = await fetch(`/${path}?${new URLSearchParams(query)}`, body && { method: "POST", body });
  } catch {
    throw new Refusal("That was not sent, because the practice table cannot be reached.");
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw new Refusal(answer.refusal ?? "Something went wrong. The terminal may say why.");
}

/** Keeps trying, so that the page carries on if the table comes back at the same address. */
export function watch(onChange, onLost) {
  const socket = new WebSocket(`ws://${location.host}/changes`);
  socket.onmessage = onChange;
  socket.onclose = () => {
    onLost();
    setTimeout(watch, 2000, onChange, onLost);
  };
}
