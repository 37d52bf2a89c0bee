// Sends a browser that could not run the pad to the plain form. It is written for the oldest.
// biome-ignore lint/complexity/useArrowFunction: those browsers have no arrow functions
window.addEventListener("load", function () {
  var link = document.getElementById("plain-form");
  if (link && !document.body.hasAttribute("data-started")) location.replace(link.href);
});
