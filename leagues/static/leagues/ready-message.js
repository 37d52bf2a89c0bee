// @ts-check
/** Shares and prints a ready message, as it has been edited. `buttons.js` copies it. */

/** Windows cuts a `mailto:` link near 1,900 characters. */
const LONGEST_MAILTO = 1800;

/** @param {string} text */
function printAlone(text) {
  const sheet = document.querySelector(".printed-message") ?? document.createElement("div");
  document.body.append(Object.assign(sheet, { className: "printed-message", textContent: text }));
  document.body.classList.add("printing-message");
  print();
}

/** @param {Element} message */
function setUp(message) {
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement} */ (message.querySelector(selector));
  /** @param {string} name */
  const typed = (name) => /** @type {HTMLInputElement} */ (part(`[name=${name}]`)).value;
  const copy = part("[data-copy]");
  const label = copy.textContent;
  // A hall's plain http has no share sheet, so a phone gets a link to its messages app.
  const canShare = "share" in navigator;

  function update() {
    const body = encodeURIComponent(typed("text").replace(/\n/g, "\r\n"));
    const mailto = `mailto:?subject=${encodeURIComponent(typed("subject"))}&body=${body}`;
    part("[data-mailto]").setAttribute("href", mailto);
    part("[data-mailto]").hidden = mailto.length > LONGEST_MAILTO;
    part("[data-sms]").setAttribute("href", `sms:?&body=${body}`);
    copy.textContent = label;
  }

  part("[data-share]").hidden = !canShare;
  part("[data-sms]").hidden = canShare || !matchMedia("(pointer: coarse)").matches;
  part("[data-print-message]").hidden = false;
  part("[data-share]").addEventListener("click", () => {
    // Closing the share sheet rejects the promise.
    navigator.share({ title: typed("subject"), text: typed("text") }).catch(() => {});
  });
  part("[data-print-message]").addEventListener("click", () => printAlone(typed("text")));
  message.addEventListener("input", update);
  update();
}

for (const message of document.querySelectorAll(".ready-message")) setUp(message);
addEventListener("afterprint", () => document.body.classList.remove("printing-message"));
