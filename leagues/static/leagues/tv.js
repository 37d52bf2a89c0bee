/** Shows the TV page's slides in turn, and counts the round's clock down. */

const SLIDE_MS = 10000;

const region = document.querySelector("[data-poll]");
const pause = document.getElementById("pause");
// A TV's own clock is often wrong, so the countdown keeps the server's time.
const clockError = Date.now() - Date.parse(region.getAttribute("data-now"));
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

function tick() {
  const clock = region.querySelector("[data-ends-at]");
  if (!clock) return;
  const left = Date.parse(clock.getAttribute("data-ends-at")) - (Date.now() - clockError);
  const seconds = Math.max(0, Math.ceil(left / 1000));
  const digits = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  clock.textContent = seconds ? digits : "Time!";
  clock.classList.toggle("called", !seconds);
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
region.addEventListener("poll:updated", () => {
  show(0);
  tick();
});

document.querySelector(".controls").removeAttribute("hidden");
setInterval(tick, 250);
turn(0);
