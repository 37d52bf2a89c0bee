/** The slips grid from the keyboard: a number, Enter, each score, Enter, and on to the next. */

import { ask } from "../scoring/heartbeat.js";

const PAUSE_MS = 200;
const UNSENT = {
  state: "wrong",
  message: "Not saved: the server did not answer. Press Enter on the last score to try again.",
};

/** @type {HTMLFormElement[]} */
const slips = [...document.querySelectorAll(".slip")];
const finder = document.querySelector("#finder");
const progress = document.querySelector("#progress");
/** The box that the last slip was found from, where the next one starts. */
let home = /** @type {HTMLInputElement} */ (document.querySelector("#by-table"));

/**
 * @param {HTMLFormElement} slip
 * @returns {HTMLInputElement[]}
 */
const scoresOf = (slip) => [...slip.querySelectorAll(".scores input")];

/** @param {HTMLInputElement} input */
function enter(input) {
  input.focus();
  input.select();
}

/** @param {string} news */
function report(news = "") {
  const left = slips.filter((slip) => slip.dataset.state !== "saved").length;
  progress.textContent = `${news} ${left ? `${left} of ${slips.length} to go.` : "Every slip is in."}`;
}

/** @param {HTMLInputElement} box */
function find(box) {
  const number = box.value.trim().replace(/^0+/, "");
  const found = slips.flatMap((slip) =>
    box.id === "by-table"
      ? scoresOf(slip).slice(0, slip.dataset.table === number ? 1 : 0)
      : scoresOf(slip).filter((input) => input.dataset.numbers.split(" ").includes(number)),
  );
  const unsaved = (/** @type {HTMLInputElement} */ input) => input.form.dataset.state !== "saved";
  const next = slips.flatMap(scoresOf).filter(unsaved);
  const input = number ? (found.find(unsaved) ?? found[0]) : next[0];
  if (!input) {
    report(number && `No slip here has the number ${number}.`);
    box.select();
    return;
  }
  home = box;
  box.value = "";
  enter(input);
}

/** @param {HTMLFormElement} slip */
function watch(slip) {
  const scores = scoresOf(slip);
  const note = slip.querySelector("[name=note]");
  let timer = 0;
  let latest = 0;
  /** The score that was typed first. By pair number that is the pair's own, on either side. */
  let first = 0;

  /** @param {{state: string, message: string}} answer */
  function show({ state, message }) {
    slip.dataset.state = state;
    slip.querySelector("output").textContent = message;
    for (const input of scores) input.ariaInvalid = String(["wrong", "refused"].includes(state));
  }

  /**
   * @param {boolean} save
   * @returns {Promise<string | null>} the row's new state, or null if it has been typed in since
   */
  async function send(save) {
    clearTimeout(timer);
    const turn = ++latest;
    const body = new FormData(slip);
    if (!save) body.set("check", "yes");
    const reply = await ask(slip.action, {
      method: "POST",
      body,
      headers: { Accept: "application/json" },
    });
    const answer =
      reply?.status === 200 && reply.text.startsWith("{") ? JSON.parse(reply.text) : null;
    if (turn !== latest || !(answer || save)) return null;
    show(answer ?? UNSENT);
    return slip.dataset.state;
  }

  slip.addEventListener("focusin", (event) => {
    const within = slip.contains(/** @type {Node | null} */ (event.relatedTarget));
    if (!within) first = Math.max(scores.indexOf(event.target), 0);
  });

  slip.addEventListener("input", (event) => {
    if (event.target === note) return;
    clearTimeout(timer);
    latest += 1;
    show({ state: "typing", message: "" });
    if (scores.every((input) => /\d/.test(input.value))) timer = setTimeout(send, PAUSE_MS, false);
  });

  slip.addEventListener("keydown", (event) => {
    if (event.key === "Escape") enter(home);
    if (event.key !== "Enter") return;
    event.preventDefault();
    const at = scores.indexOf(event.target);
    const next = (at + 1) % scores.length;
    const blank = scores.find((input) => !input.value.trim());
    if (at >= 0 && next !== first) enter(scores[next]);
    else if (blank) enter(blank);
    else slip.requestSubmit();
  });

  slip.addEventListener("submit", async (event) => {
    event.preventDefault();
    // Go home even if it is refused: a typist who is reading the next slip must not type over it.
    enter(home);
    const state = await send(true);
    const label = slip.querySelector("b").textContent;
    if (state) report(`${label} ${state === "saved" ? "is saved" : "is NOT saved"}.`);
  });
}

if (finder) {
  document.body.classList.add("scripted");
  finder.removeAttribute("hidden");
  finder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    find(/** @type {HTMLInputElement} */ (event.target));
  });
  slips.forEach(watch);
  report();
  enter(home);
}
