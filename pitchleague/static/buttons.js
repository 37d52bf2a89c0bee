/** Buttons that need a script, and so stay hidden without one: `data-copy="ID"` and `data-print`. */

/**
 * A hall's plain http has no clipboard API, so this copies the selection instead. If the browser
 * refuses, the text is left selected for the person to copy.
 * @param {HTMLElement} button
 */
function copy(button) {
  const field = document.getElementById(button.dataset.copy ?? "");
  if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) return;
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, field.value.length);
  if (document.execCommand("copy")) {
    button.textContent = "Copied";
    button.focus();
  } else {
    field.scrollIntoView();
  }
}

for (const button of document.querySelectorAll("button[data-copy], button[data-print]")) {
  if (!(button instanceof HTMLElement)) continue;
  button.hidden = false;
  button.addEventListener("click", () => ("copy" in button.dataset ? copy(button) : print()));
}
