/**
 * Follows one side through a bracket: marks it in the picture and, on a phone, shows only its
 * matches. It starts with whoever the page says the phone belongs to.
 */

/** @type {string | null} null until the reader chooses; "" for everyone */
let chosen = null;

function show() {
  const bracket = document.querySelector(".bracket");
  const picker = bracket?.querySelector("select");
  if (!picker) return;
  const me = document.querySelector("[data-me]")?.getAttribute("data-me") ?? "";
  const wanted = chosen ?? me;
  const entry = [...picker.options].some(({ value }) => value === wanted) ? wanted : "";

  picker.value = entry;
  picker.parentElement.hidden = false;
  bracket.classList.toggle("following", entry !== "");
  for (const side of bracket.querySelectorAll("[data-entries]")) {
    side.classList.toggle("followed", side.getAttribute("data-entries") === entry);
  }
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || target.id !== "follow") return;
  chosen = target.value;
  show();
});
document.addEventListener("poll:updated", show);
show();
