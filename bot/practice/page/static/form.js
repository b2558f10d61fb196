// A form that the bot has opened.

const dialog = document.querySelector("dialog");
let unsent = null;

/** If `submit` throws, the form stays open with the reason. One that was closed keeps its text. */
export function openForm(html, seat, submit) {
  if (unsent !== seat + html) dialog.innerHTML = html;
  unsent = seat + html;
  const form = dialog.querySelector("form");
  const refusal = form.querySelector(".refusal");
  let sending = false;
  refusal.textContent = "";
  form.querySelector("[data-cancel]").onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      await submit([...new FormData(form)], () => {
        unsent = null;
        dialog.close();
      });
    } catch (fault) {
      refusal.textContent = fault.message;
    }
    sending = false;
  };
  dialog.showModal();
}
