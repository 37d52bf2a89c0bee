/** The slips grid from the keyboard: a number, Enter, each score, Enter, and on to the next. */

import { ask } from "../scoring/heartbeat.js";

const PAUSE_MS = 200;
const BLANK = { state: "", message: "" };
const TYPING = { state: "typing", message: "Not saved yet." };
const SAVING = { state: "saving", message: "Saving…" };
const UNSENT = {
  state: "wrong",
  message: "Not saved: the server did not answer. Press Enter on the last score to try again.",
};

/**
 * @typedef {object} Answer See leagues/nights/views/slips.py.
 * @property {string} state
 * @property {string} message
 * @property {string} seen
 * @property {string} saved_score
 * @property {Record<string, number | string | boolean | null> | null} saved_fields
 * @property {Record<string, number | null> | null} tables
 */

/** @type {HTMLFormElement[]} */
const slips = [...document.querySelectorAll(".slip-row")];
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
  // A slip that is on its way, or was refused, is passed over for one that nobody has typed. So
  // where the next slip lands does not depend on how soon the server answers.
  const among = number ? found : slips.flatMap(scoresOf);
  const input =
    among.find(({ form }) => !form.dataset.state) ??
    among.find(({ form }) => !["saved", "saving"].includes(form.dataset.state)) ??
    (number ? found[0] : undefined);
  if (!input) {
    report(number && `No slip here has the number ${number}.`);
    box.select();
    return;
  }
  home = box;
  box.value = "";
  enter(input);
}

/**
 * @param {HTMLFormElement} slip
 * @param {FormData} body
 * @returns {Promise<Answer | null>} null if the server did not answer
 */
async function post(slip, body) {
  // The token goes in a header, as a script's: the server need not remember these requests, since
  // a slip names its game and the result that it replaces.
  const headers = { Accept: "application/json", "X-CSRFToken": body.get("csrfmiddlewaretoken") };
  body.delete("csrfmiddlewaretoken");
  body.set("seen", slip.elements.seen.value);
  const reply = await ask(slip.action, { method: "POST", body, headers, keepalive: true });
  return reply?.status === 200 && reply.text.startsWith("{") ? JSON.parse(reply.text) : null;
}

/**
 * Makes the result that the server holds the one that Esc goes back to and a save replaces.
 * @param {HTMLFormElement} slip
 * @param {Answer} answer
 */
function putOnRecord(slip, { seen, saved_score, saved_fields }) {
  slip.elements.seen.value = seen;
  slip.querySelector(".on-record strong").textContent = saved_score;
  slip.querySelector(".on-record").toggleAttribute("hidden", !saved_score);
  const typed = new FormData(slip);
  for (const field of slip.querySelectorAll(".scores input, .slip-extras :is(input, select)")) {
    if (field.type === "hidden") continue;
    const saved = saved_fields[field.name] ?? "";
    // A default also shows in a field that nobody has touched, so each gets its value back.
    if (field.type === "checkbox") {
      field.defaultChecked = Boolean(saved);
      field.checked = typed.has(field.name);
      continue;
    }
    for (const option of field.options ?? []) option.defaultSelected = option.value === `${saved}`;
    if (!field.options) field.defaultValue = saved;
    if (field.value !== typed.get(field.name)) field.value = typed.get(field.name);
  }
}

/**
 * A result frees its table for the next match in the queue, whose slip that number must now find.
 * @param {Record<string, number | null>} tables
 */
function followQueue(tables) {
  for (const slip of slips) {
    const first = tables[slip.elements.match.value];
    slip.dataset.table = first ? first + Number(slip.dataset.board) : "";
    const label = slip.querySelector("b");
    if (first)
      label.textContent = label.textContent.replace(/^\w+ \d+/, `Table ${slip.dataset.table}`);
  }
}

/** @param {HTMLFormElement} slip */
function watch(slip) {
  const scores = scoresOf(slip);
  const output = slip.querySelector("output");
  let timer = 0;
  /** Rises with each change, so that a late answer is not shown beside newer typing. */
  let latest = 0;
  /** Saves go one at a time, since each names the result that the last one left. */
  let saves = Promise.resolve();
  /** The score that was typed first. By pair number that is the pair's own, on either side. */
  let first = 0;
  /** How the row looks with nothing typed in it. */
  let atRest = { state: slip.dataset.state, message: output.textContent };

  /** A W, and nothing in the other boxes, is a whole result. */
  function winnerAlone() {
    return /^w$/i.test(scores.map((input) => input.value.trim()).join(""));
  }

  /** @param {{state: string, message: string}} answer */
  function show({ state, message }) {
    slip.dataset.state = state;
    output.textContent = message;
    const invalid = String(["wrong", "refused"].includes(state));
    for (const input of scores) input.setAttribute("aria-invalid", invalid);
  }

  /** @param {{state: string, message: string}} look */
  function change(look) {
    clearTimeout(timer);
    show(look);
    return ++latest;
  }

  async function check() {
    const turn = latest;
    const body = new FormData(slip);
    body.set("check", "yes");
    const answer = await post(slip, body);
    if (!answer || turn !== latest) return;
    const message =
      answer.state === "fine" ? `${answer.message} ${TYPING.message}` : answer.message;
    show({ state: answer.state, message });
  }

  function save() {
    const body = new FormData(slip);
    const label = slip.querySelector("b").textContent;
    const turn = change(SAVING);
    // Go home even if it is refused: a typist who is reading the next slip must not type over it.
    enter(home);
    saves = saves.then(async () => {
      const answer = await post(slip, body);
      const saved = answer?.state === "saved";
      // Somebody else's result counts as seen only if the message about it is shown.
      const shown = turn === latest;
      if (answer?.saved_fields && (saved || shown)) {
        putOnRecord(slip, answer);
        const other = answer.saved_score ? { state: "saved", message: "Saved." } : BLANK;
        const dropped = slip.dataset.state === atRest.state;
        atRest = saved ? answer : other;
        if (saved && (shown || dropped)) drop();
      }
      if (answer?.tables) followQueue(answer.tables);
      if (shown && !saved) show(answer ?? UNSENT);
      report(saved ? `${label}: ${answer.message}` : `${label} is NOT saved.`);
    });
  }

  function drop() {
    slip.reset();
    change(atRest);
  }

  slip.addEventListener("focusin", (event) => {
    const within = slip.contains(/** @type {Node | null} */ (event.relatedTarget));
    if (!within) first = Math.max(scores.indexOf(event.target), 0);
  });

  slip.addEventListener("input", (event) => {
    if (event.target === slip.elements.note) return;
    change(TYPING);
    const complete = winnerAlone() || scores.every((input) => /\d/.test(input.value));
    if (complete) timer = setTimeout(check, PAUSE_MS);
  });

  slip.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      if (slip.dataset.state !== SAVING.state) drop();
      report();
      enter(home);
    }
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.repeat) return;
    const at = scores.indexOf(event.target);
    const next = (at + 1) % scores.length;
    const blank = scores.find((input) => !input.value.trim());
    if (winnerAlone()) save();
    else if (at >= 0 && next !== first) enter(scores[next]);
    else if (blank) enter(blank);
    else save();
  });

  slip.addEventListener("submit", (event) => {
    event.preventDefault();
    if (slip.dataset.state !== SAVING.state) save();
  });
}

if (finder) {
  document.body.classList.add("scripted");
  finder.removeAttribute("hidden");
  finder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) find(/** @type {HTMLInputElement} */ (event.target));
  });
  slips.forEach(watch);
  report();
  enter(home);
}
