/**
 * Follows one side through a bracket: marks it in the picture and, on a phone, shows only its
 * matches. It starts with whoever the page says the phone belongs to.
 */

/** @returns {string} an entry's id, or "" for everyone */
function followed() {
  return history.state?.follow ?? document.querySelector("[data-me]")?.dataset.me ?? "";
}

function show() {
  const bracket = document.querySelector(".bracket");
  if (!bracket) return;
  const picker = bracket.querySelector(".follow");
  const buttons = [...picker.querySelectorAll("button")];
  const chosen = buttons.find(({ dataset }) => dataset.follow === followed()) ?? buttons[0];
  const entry = chosen.dataset.follow;

  picker.hidden = false;
  const summary = entry ? `Following ${chosen.textContent}` : "Follow one side";
  picker.querySelector("summary").textContent = summary;
  for (const button of buttons) button.setAttribute("aria-pressed", String(button === chosen));
  bracket.classList.toggle("following", entry !== "");
  for (const side of bracket.querySelectorAll("[data-entries]")) {
    side.classList.toggle("followed", side.dataset.entries === entry);
  }
  for (const part of bracket.querySelectorAll(".round, .bracket-match")) {
    part.classList.toggle("on-their-way", part.querySelector(".followed") !== null);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-follow]");
  if (!button) return;
  // The history keeps it through a reload, even in a frame that is allowed no storage.
  history.replaceState({ follow: button.dataset.follow }, "");
  const picker = button.closest("details");
  picker.open = false;
  picker.querySelector("summary").focus();
  show();
});
document.addEventListener("poll:updated", show);
show();
