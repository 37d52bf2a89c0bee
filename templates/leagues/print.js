/** Brings a page's Print button to life. Without scripts the browser's own menu does the job. */

for (const button of document.querySelectorAll("button[data-print]")) {
  button.removeAttribute("hidden");
  button.addEventListener("click", () => print());
}
