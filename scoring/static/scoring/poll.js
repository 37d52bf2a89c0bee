/**
 * Keeps each `<div data-poll="URL" data-etag="...">` up to date. See scoring/polling.py.
 *
 * After a swap the element fires a bubbling `poll:updated`. While the server cannot be reached it
 * has the attribute `data-stale`. Open `<details>`, focus and sideways scrolling survive a swap;
 * give such elements an `id` if rows can change places.
 */

import { ask, heartbeat } from "./heartbeat.js";

const FOCUSABLE = "a, button, summary, input, select, textarea, [tabindex]";

/**
 * Notes where `element` is, to find its successor after a swap.
 * @param {Element} region
 * @param {Element} element
 * @param {string} selector which matches `element`
 * @returns {() => Element | null | undefined}
 */
function bookmark(region, element, selector) {
  const named = element.closest("[id]");
  const id = named && named !== region && region.contains(named) ? named.id : "";
  if (named === element) return () => document.getElementById(id);
  const peers = () => (id ? document.getElementById(id) : region)?.querySelectorAll(selector) ?? [];
  const index = [...peers()].indexOf(element);
  return () => peers()[index];
}

/**
 * @param {HTMLElement} region
 * @param {string} html
 */
function swap(region, html) {
  const kept = [...region.querySelectorAll("details, .scroll")].map((element) => ({
    find: bookmark(region, element, "details, .scroll"),
    open: element.hasAttribute("open"),
    left: element.scrollLeft,
  }));
  const active = document.activeElement;
  const focused = region.contains(active) ? bookmark(region, active, FOCUSABLE) : null;

  region.innerHTML = html;

  for (const { find, open, left } of kept) {
    const element = find();
    element?.toggleAttribute("open", open);
    if (element && left) element.scrollLeft = left;
  }
  focused?.()?.focus({ preventScroll: true });
  region.dispatchEvent(new CustomEvent("poll:updated", { bubbles: true }));
}

/** @param {HTMLElement} region */
async function refresh(region) {
  const { poll, etag } = region.dataset;
  const answer = await ask(poll, { headers: etag ? { "If-None-Match": etag } : {} });
  region.toggleAttribute("data-stale", answer?.status !== 200 && answer?.status !== 304);
  // Only fragments have a tag: a sign-in page or a hotspot's welcome page is never swapped in.
  if (answer?.status !== 200 || !answer.etag) return;
  region.dataset.etag = answer.etag;
  swap(region, answer.text);
}

/**
 * The server acts once on the same form from the same page. A live page that is shown again by
 * Back is up to date, so its buttons must count as those of a new page.
 */
function countAsNewVisit() {
  for (const form of document.querySelectorAll("form[id][method=post]")) {
    if (form.querySelector("button")) continue; // Live buttons name an empty form outside.
    const visit = form.querySelector("[name=visit]") ?? document.createElement("input");
    form.append(Object.assign(visit, { type: "hidden", name: "visit", value: Math.random() }));
  }
}

addEventListener("pageshow", countAsNewVisit);
heartbeat(async () => {
  await Promise.all([...document.querySelectorAll("[data-poll]")].map(refresh));
});
