/** Shows the TV page's slides in turn, and counts the round's clock down. */

import { runCountdowns } from "./countdown.js";

const SLIDE_MS = 10000;

const region = document.querySelector("[data-poll]");
const pause = document.getElementById("pause");
let showing = "";
let timer = 0;

/** @param {number} step how many slides to move on, or 0 to stay where it is */
function show(step) {
  const slides = [...region.querySelectorAll(".slide")];
  const at = slides.findIndex((slide) => slide.id === showing);
  const next = slides[at < 0 ? 0 : (at + step + slides.length) % slides.length];
  for (const slide of slides) slide.toggleAttribute("hidden", slide !== next);
  next.classList.toggle("long-names", next.querySelector(".long") !== null);
  showing = next.id;
}

const isHeld = () => pause.getAttribute("aria-pressed") === "true";

/** @param {number} step */
function turn(step) {
  show(step);
  clearTimeout(timer);
  if (!isHeld()) timer = setTimeout(() => turn(1), SLIDE_MS);
}

pause.addEventListener("click", () => {
  pause.setAttribute("aria-pressed", String(!isHeld()));
  turn(0);
});
document.getElementById("next").addEventListener("click", () => turn(1));
const full = document.getElementById("full");
full.hidden = !document.documentElement.requestFullscreen;
full.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step) turn(step);
});
region.addEventListener("poll:updated", () => show(0));

document.querySelector(".controls").removeAttribute("hidden");
runCountdowns();
turn(0);
