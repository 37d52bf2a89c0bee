/** While a form has unsaved changes, holds back the others, whose buttons would lose them. */

document.addEventListener("input", ({ target }) => {
  const changed = target instanceof Element && target.closest("form[data-save-first]");
  if (!changed) return;
  changed.querySelector("button")?.classList.remove("quiet");
  for (const button of document.querySelectorAll("main form button")) {
    button.toggleAttribute("disabled", !changed.contains(button));
  }
  document.querySelector("#unsaved")?.removeAttribute("hidden");
});
