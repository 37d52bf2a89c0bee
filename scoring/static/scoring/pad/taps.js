// @ts-check
/**
 * Keeps a control from taking a tap that was aimed at what stood there a moment before.
 *
 * For half a second an invisible shield covers the spot that was just tapped, and any spot where
 * news has put one control in another's place. Everywhere else takes taps at any speed. Controls
 * that are meant to be tapped several times running go inside `[data-repeats]`.
 *
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 */

const PAUSE_MS = 500;
/** How far the second half of a double tap may stray from the first. */
const STRAY_PX = 32;
const CONTROLS = "button, a[href]";
const LAST_TAP = "last tap";

const shields = document.createElement("div");
/** @type {Box | null} around the last tap, unless that control may be tapped again */
let finger = null;

/** Nothing outside a modal dialog can be tapped, or can cover it. */
const topLayer = () => document.querySelector("dialog[open]") ?? document.body;

/** @type {(box: Box, duration?: number) => void} */
function cover({ left, top, right, bottom }, duration = PAUSE_MS) {
  if (right <= left || bottom <= top || duration <= 0) return;
  const shield = document.createElement("div");
  shield.className = "shield";
  shield.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
  // Phones move a tap on something that takes no clicks to the nearest thing that does.
  shield.addEventListener("click", () => {});
  shields.append(shield);
  topLayer().append(shields);
  setTimeout(() => shield.remove(), duration);
}

/** Where each control stands, and what it does. */
const survey = () =>
  [...topLayer().querySelectorAll(CONTROLS)].map((control) => ({
    box: control.getBoundingClientRect(),
    meaning: [
      ...["data-do", "data-value", "href", "value"].map((name) => control.getAttribute(name)),
      control.closest("[data-about]")?.getAttribute("data-about"),
    ].join(),
  }));

/**
 * Draws what came of a tap. However long that took, the pause under the finger starts again.
 * @param {() => void} draw
 */
export function drawAfterTap(draw) {
  draw();
  topLayer().append(shields);
  if (finger) cover(finger);
}

/**
 * Draws a change that the person did not ask for, and so may be about to tap through.
 * @param {() => void} draw
 */
export function drawNews(draw) {
  const before = survey();
  draw();
  topLayer().append(shields);
  const isSame = (/** @type {Box} */ one, /** @type {Box} */ other) =>
    JSON.stringify(one) === JSON.stringify(other);
  for (const { box, meaning } of survey()) {
    if (before.some((old) => old.meaning === meaning && isSame(old.box, box))) continue;
    for (const { box: old } of before.filter((other) => other.meaning !== meaning)) {
      cover({
        left: Math.max(box.left, old.left),
        top: Math.max(box.top, old.top),
        right: Math.min(box.right, old.right),
        bottom: Math.min(box.bottom, old.bottom),
      });
    }
  }
}

/** The last tap may have opened this page. A browser that allows no storage goes without. */
function carryBetweenPages() {
  try {
    const storage = sessionStorage;
    const { box, at } = JSON.parse(storage.getItem(LAST_TAP) ?? "{}");
    if (box && at <= Date.now()) cover(box, at + 2 * PAUSE_MS - Date.now());
    return () => storage.setItem(LAST_TAP, JSON.stringify({ box: finger, at: Date.now() }));
  } catch {
    return () => {};
  }
}

export function guardTaps() {
  const remember = carryBetweenPages();
  let beganOnShield = false;
  /** When a key last pressed a control. The focus then moves, as from Save to Undo. */
  let keyedAt = -Infinity;

  /** @param {MouseEvent} event */
  function judge(event) {
    const { target, detail, clientX: x, clientY: y, isTrusted, timeStamp } = event;
    const control = target instanceof Element && target.closest(CONTROLS);
    if (!control || !isTrusted) return;
    const isKeyed = detail === 0;
    if (isKeyed ? timeStamp - keyedAt < PAUSE_MS : beganOnShield) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    const repeats = control.closest("[data-repeats]");
    keyedAt = isKeyed && !repeats ? timeStamp : -Infinity;
    const box = {
      left: x - STRAY_PX,
      top: y - STRAY_PX,
      right: x + STRAY_PX,
      bottom: y + STRAY_PX,
    };
    finger = isKeyed || repeats ? null : box;
    if (finger) cover(finger);
    remember();
  }

  addEventListener("click", judge, true);
  // A shield can lapse between a finger's landing and its lifting.
  addEventListener("pointerdown", ({ target }) => {
    beganOnShield = target instanceof Element && target.matches(".shield");
  });
  addEventListener("keydown", ({ key, repeat, timeStamp }) => {
    if (key !== "Enter" && key !== " ") keyedAt = -Infinity;
    else if (repeat) keyedAt = timeStamp;
  });
}
