/**
 * Sends the referee's forms without leaving the page. The server does all of the ruling, and
 * the page works without this module.
 */

import { drawAfterTap, guardTaps } from "./pad/taps.js";

const TIMEOUT_MS = 10_000;

const panel = /** @type {HTMLElement} */ (document.getElementById("referee"));
const says = /** @type {HTMLElement} */ (document.getElementById("referee-says"));
const offline = /** @type {HTMLElement} */ (document.getElementById("referee-offline"));

/** Each tap builds on the answer to the one before, so fast taps lose no card. */
let queue = Promise.resolve(true);

panel.parentElement?.classList.add("scripted");
guardTaps();

/** @type {(form: HTMLFormElement, button?: HTMLButtonElement) => void} */
function submit({ id }, button) {
  const [name, value] = [button?.name, button?.value ?? ""];
  // Taps behind one that was lost would be given to the wrong players, so they go with it.
  const mine = queue.then((arrived) => arrived && send(id, name, value));
  queue = mine;
  mine.then(() => {
    if (queue === mine) queue = Promise.resolve(true);
  });
}

panel.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button?.form) return;
  event.preventDefault();
  if (button.getAttribute("aria-disabled") === "true") return;
  if (button.form.reportValidity()) submit(button.form, button);
});

panel.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !target.form) return;
  // Another game is usually played at a table of its own.
  if (target.name === "rules") target.form.querySelector("[name=table]")?.removeAttribute("name");
  submit(target.form);
});

/**
 * @param {string} formId
 * @param {string | undefined} name
 * @param {string} value
 * @returns {Promise<boolean>} Whether the referee answered.
 */
async function send(formId, name, value) {
  const form = document.getElementById(formId);
  if (!(form instanceof HTMLFormElement)) return true;
  const query = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  if (name) query.set(name, value);
  const address = `${location.pathname}?${query}`;
  const fresh = await panelAt(address);
  offline.hidden = fresh !== null;
  if (!fresh) return false;

  drawAfterTap(() => mirror(panel, fresh));
  history.replaceState(null, "", address);
  says.textContent = panel.querySelector("[data-say]")?.textContent ?? "";
  /** @type {HTMLElement | null} */ (panel.querySelector("[data-ruling]"))?.focus();
  return true;
}

/** @param {string} address */
async function panelAt(address) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(address, { signal: giveUp.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById(panel.id);
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Makes `shown` match `fresh` in place, so the card under a finger is never swapped away.
 * @param {Element} shown
 * @param {Element} fresh
 */
function mirror(shown, fresh) {
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);

  const [old, wanted] = [[...shown.childNodes], [...fresh.childNodes]];
  wanted.forEach((node, index) => {
    const twin = old[index];
    if (!twin) shown.append(node);
    else if (twin.isEqualNode(node)) return;
    else if (isMirrored(twin, node)) mirror(twin, /** @type {Element} */ (node));
    else twin.replaceWith(node);
  });
  for (const node of old.slice(wanted.length)) node.remove();
}

/**
 * An input remembers what was ticked whatever its attributes say, so it is replaced instead.
 * @param {Node} twin
 * @param {Node} node
 * @returns {twin is Element}
 */
function isMirrored(twin, node) {
  const same = twin instanceof Element && twin.nodeName === node.nodeName;
  return same && !["INPUT", "OPTION"].includes(twin.nodeName);
}
