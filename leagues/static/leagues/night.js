/** The organiser's screen. Everything here is a shortcut: the forms work without it. */

import { ask } from "../scoring/heartbeat.js";
import { runCountdowns } from "./countdown.js";

/**
 * Ignores what `name_key` does (case, spacing, and the style of quotes and dashes), and accents.
 * @param {string} text
 */
function searchKey(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[’‘ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[–—‐‑]/g, "-")
    .replace(/\s+/g, " ")
    .trim()
    .toUpperCase();
}

/**
 * Narrows the check-in list, the tables, the queue and the results to one name or number.
 * @returns {() => HTMLElement[]} narrows them again, and gives the check-in rows left
 */
function findNames() {
  const box = /** @type {HTMLInputElement | null} */ (document.querySelector("#find-name"));
  let finding = false;
  const narrow = () => {
    const wanted = searchKey(box?.value ?? "");
    for (const row of document.querySelectorAll("[data-find]")) {
      const { find, number = "" } = row.dataset;
      row.hidden = !(searchKey(find).includes(wanted) || number.split(" ").includes(wanted));
    }
    for (const folded of document.querySelectorAll(".live details")) {
      const hasMatch = Boolean(wanted && folded.querySelector("[data-find]:not([hidden])"));
      if (wanted || finding) folded.toggleAttribute("open", hasMatch);
    }
    finding = Boolean(wanted);
    document.body.classList.toggle("finding", finding);
    return [...document.querySelectorAll("#arrivals > li:not([hidden])")];
  };
  box?.removeAttribute("hidden");
  box?.addEventListener("input", narrow);
  document.addEventListener("poll:updated", narrow);
  box?.addEventListener("keydown", (event) => {
    const [only, another] = narrow();
    if (event.key !== "Enter" || !only || another) return;
    only.querySelector('.tick[aria-pressed="false"]')?.click();
    box.value = "";
    narrow();
  });
  return narrow;
}

/**
 * Sends ticks in the background, one after another, so that a queue at the desk keeps moving,
 * and fetches those made at another desk. Leaving the page would drop the ticks not yet sent,
 * so any other link or button waits for them, and the browser asks before a reload or a close.
 * @param {() => void} redrawn
 */
function syncArrivals(redrawn) {
  const form = /** @type {HTMLFormElement} */ (document.querySelector("#act"));
  const list = document.getElementById("arrivals");
  let queue = Promise.resolve();
  let waiting = 0;
  /** @type {HTMLElement | null} */
  let pressNext = null;
  /** @param {Event} event */
  const askBeforeLeaving = (event) => event.preventDefault();

  /** @type {(url: string, options?: RequestInit) => Promise<Document>} */
  const pageAt = async (url, options = {}) =>
    new DOMParser().parseFromString((await ask(url, options))?.text ?? "", "text/html");

  /** @param {Document} page */
  function takeListFrom(page) {
    if (waiting || !page.querySelector("#arrivals")) return;
    const focused = document.activeElement?.closest("#arrivals > li")?.querySelector(".tick")?.id;
    list.dataset.etag = page.getElementById("arrivals").dataset.etag;
    for (const id of ["head-count", "arrivals"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
    redrawn();
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {FormData} body
   */
  async function send(button, body) {
    const page = await pageAt(button.formAction, { method: "POST", body });
    waiting -= 1;
    if (!waiting) window.removeEventListener("beforeunload", askBeforeLeaving);
    const refusal = page.querySelector("main > .notice.error")?.textContent;
    if (refusal || !page.querySelector("#arrivals")) {
      button.removeAttribute("aria-busy");
      const notice = document.querySelector("#arrivals-problem");
      notice.textContent = refusal ?? "A tick was not saved. Check the connection, then reload.";
      notice.removeAttribute("hidden");
      notice.scrollIntoView({ block: "nearest" });
      pressNext = null;
    }
    takeListFrom(page);
    if (waiting || !pressNext) return;
    // A redraw may have replaced it, and a form is sent only from inside the page.
    if (!pressNext.isConnected) document.body.append(pressNext.closest("form") ?? pressNext);
    pressNext.click();
    pressNext = null;
  }

  async function catchUp() {
    const { arrivalsEtag } = document.querySelector("[data-arrivals-etag]").dataset;
    if (arrivalsEtag !== list.dataset.etag) takeListFrom(await pageAt(list.dataset.screen));
  }

  list.addEventListener("click", (event) => {
    // By the second half of a double click, the tick under the pointer has become its opposite.
    if (event.detail > 1) return event.preventDefault();
    const button = /** @type {Element} */ (event.target).closest("[data-quick] button");
    if (button?.form !== form) return;
    event.preventDefault();
    if (button.hasAttribute("aria-busy")) return;
    const body = new FormData(form);
    // The page stays open, so the same tick may be meant again after another desk has undone it.
    body.set("press", String(Math.random()));
    if (button.name) body.set(button.name, button.value);
    button.setAttribute("aria-busy", "true");
    waiting += 1;
    window.addEventListener("beforeunload", askBeforeLeaving);
    queue = queue.then(() => send(button, body));
  });
  document.addEventListener("click", (event) => {
    const pressed = /** @type {Element} */ (event.target).closest("a[href], button");
    if (!waiting || !pressed || event.defaultPrevented) return;
    event.preventDefault();
    pressNext = /** @type {HTMLElement} */ (pressed);
  });
  document.addEventListener("poll:updated", () => {
    queue = queue.then(catchUp);
  });
}

function swapOnTheSecondTick() {
  const preview = /** @type {HTMLFormElement | null} */ (document.querySelector("#preview"));
  preview?.querySelector("#swap").setAttribute("hidden", "");
  preview?.addEventListener("change", (event) => {
    const { name } = /** @type {HTMLInputElement} */ (event.target);
    for (const box of preview.querySelectorAll(":checked")) box.checked = box.name === name;
    if (preview.querySelectorAll(":checked").length === 2) preview.submit();
  });
}

runCountdowns();
syncArrivals(findNames());
swapOnTheSecondTick();
