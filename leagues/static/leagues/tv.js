// @ts-check
/** Shows the TV page's slides in turn, and counts the round's clock down. */

import { runCountdowns } from "./countdown.js";

/** How long the seating has the screen to itself after many are called, unless they all begin. */
const MOVING_MS = 90000;
/** Narrower than this, the slides are an ordinary page. */
const SLIDESHOW_WIDTH = 600;
const SMALLER = [0.93, 0.86, 0.8, 0.74, 0.68, 0.62, 0.56, 0.5];

/**
 * From `leagues/public/views/tv.py`. A turn is a slide's id and its seconds.
 * @typedef {object} Plan
 * @property {[string, number][]} usual
 * @property {[string, number][]} moving the seating alone
 * @property {string[]} called the matches that have a table and have not begun
 * @property {string[]} unannounced those of them that are not named under the slides
 */

const region = /** @type {HTMLElement} */ (document.querySelector("[data-poll]"));
/** @param {string} id */
const button = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...region.querySelectorAll(selector)]);

/** @type {Plan} */
let plan = { usual: [], moving: [], called: [], unannounced: [] };
/** The matches that people are moving to. @type {string[]} */
let movingTo = [];
let movingUntil = 0;
let position = 0;
let showing = "";
let timer = 0;

const isHeld = () => button("pause").getAttribute("aria-pressed") === "true";

function runningOrder() {
  const isMoving = Date.now() < movingUntil && movingTo.some((call) => plan.called.includes(call));
  return isMoving ? plan.moving : plan.usual;
}

/** @param {Element} box */
const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 ||
  [box, ...box.children].some((each) => each.scrollWidth > each.clientWidth);

/** Shrinks each text until it fits its box. All are measured before any changes, for speed. */
function fitTexts() {
  let boxes = all(".fit");
  for (const box of boxes) box.style.fontSize = "";
  for (const size of SMALLER) {
    boxes = boxes.filter(overflows);
    for (const box of boxes) box.style.fontSize = `${size}em`;
  }
  for (const box of boxes.filter(overflows)) box.classList.add("cut");
}

function draw() {
  const isSlideshow = innerWidth >= SLIDESHOW_WIDTH;
  document.documentElement.classList.toggle("slideshow", isSlideshow);
  for (const slide of all(".slide")) slide.hidden = isSlideshow && slide.id !== showing;
  for (const list of all("[data-rows]")) list.style.setProperty("--rows", list.dataset.rows ?? "");
  fitTexts();
}

/**
 * Finds the slide on show in an order that may have changed. It is -1 if it has gone.
 * @param {[string, number][]} order
 */
const positionIn = (order) =>
  order[position]?.[0] === showing ? position : order.findIndex(([id]) => id === showing);

/** @param {number} step how many slides to move on, or 0 to stay */
function turn(step) {
  const order = runningOrder();
  const from = positionIn(order);
  position = from < 0 ? 0 : (from + step + order.length) % order.length;
  const [id, seconds] = order[position];
  showing = id;
  draw();
  clearTimeout(timer);
  if (!isHeld()) timer = setTimeout(() => turn(1), seconds * 1000);
}

/** Someone who turns the slides by hand wants all of them. @param {number} step */
function turnByHand(step) {
  movingUntil = 0;
  turn(step);
}

function update() {
  const known = plan.called;
  plan = JSON.parse(all("[data-plan]")[0].dataset.plan ?? "");
  if (!isHeld() && plan.unannounced.some((call) => !known.includes(call))) {
    movingTo = plan.called.filter((call) => !known.includes(call));
    movingUntil = Date.now() + MOVING_MS;
  }
  if (positionIn(runningOrder()) < 0) turn(0);
  else draw();
}

button("pause").addEventListener("click", () => {
  button("pause").setAttribute("aria-pressed", String(!isHeld()));
  turnByHand(0);
});
button("next").addEventListener("click", () => turnByHand(1));
button("full").hidden = !document.documentElement.requestFullscreen;
button("full").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
addEventListener("keydown", (event) => {
  if (event.key === "ArrowRight") turnByHand(1);
  if (event.key === "ArrowLeft") turnByHand(-1);
});
addEventListener("resize", draw);
region.addEventListener("poll:updated", update);

document.querySelector(".controls")?.removeAttribute("hidden");
runCountdowns();
update();
