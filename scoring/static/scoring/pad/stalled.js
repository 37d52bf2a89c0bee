// @ts-check
/** Says so while the phone's storage is not answering. */

const TIMEOUT_MS = 4000;

/** @type {Set<Promise<unknown>>} */
const overdue = new Set();
/** @type {HTMLElement | undefined} */
let notice;

function show() {
  notice ??= document.createElement("p");
  notice.className = "notice error stalled";
  notice.setAttribute("role", "alert");
  notice.textContent =
    "This phone’s storage is not answering, so nothing more is saved or sent. " +
    "Close this site’s other tabs, then reload the page.";
  if (/\/pad\/$/.test(location.pathname)) {
    const form = document.createElement("a");
    form.href = "../form/";
    form.textContent = "the plain form";
    notice.append(" Or score with ", form, ".");
  }
  // An open dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(notice);
}

/**
 * Never gives up on `request`: a write that was called lost and then arrived would count twice.
 * @template T
 * @param {Promise<T>} request
 * @returns {Promise<T>}
 */
export function watched(request) {
  const timer = setTimeout(() => {
    if (!overdue.size) show();
    overdue.add(request);
  }, TIMEOUT_MS);
  return request.finally(() => {
    clearTimeout(timer);
    overdue.delete(request);
    if (!overdue.size) notice?.remove();
  });
}
