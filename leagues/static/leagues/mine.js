/** Marks this phone's owner in a fragment that is the same for everybody. */

const region = document.querySelector("[data-me]");
const me = region.getAttribute("data-me");

function mark() {
  for (const row of region.querySelectorAll(`[data-entries~="${me}"]`)) {
    row.classList.add("mine");
    row.setAttribute("aria-current", "true");
  }
  region.querySelector(`[data-only-for="${me}"]`)?.removeAttribute("hidden");
}

mark();
region.addEventListener("poll:updated", mark);
