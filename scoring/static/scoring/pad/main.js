/** Starts the pad: joins the store, the server, the taps and the screen. */

import { ask, heartbeat } from "../heartbeat.js";
import { ACTIONS } from "./actions.js";
import { Refusal } from "./arithmetic.js";
import * as board from "./board.js";
import { showClock } from "./clock.js";
import { install, keepAwake } from "./device.js";
import { dialog } from "./dialogs.js";
import { entry, foot } from "./entry.js";
import { paint } from "./html.js";
import { Pad } from "./pad.js";
import { takeRuling } from "./ruling.js";
import { offerNewGame } from "./starting.js";
import { forgetOld, readAll } from "./store.js";
import { sendAll, synchronise, takeFirstState } from "./sync.js";
import { drawAfterTap, drawNews, guardTaps } from "./taps.js";

const NOT_STORED =
  "This phone could not store that, so it is not saved. Free some space and try again.";
const ILLEGAL = "That would make a later hand illegal. Correct that hand first.";
const NOTHING_TO_SHOW = {
  connecting: "Opening the game…",
  offline: "There is no signal, and a game needs one the first time it is opened.",
  gone: "This game is not open to this phone. Scan the table’s card or open the game’s link.",
};

const WRITES = ["save", "write", "penalise", "undo", "redo", "sameHand"];

const modal = document.getElementById("dialog");
/** @type {(id: string) => any} what the page holds in that JSON script, if it has one */
const fromPage = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
/** The game, when a card, a link or a form has just let this phone in. */
const state = fromPage("state");

/** @param {Pad} pad */
function draw(pad) {
  paint("bar", board.bar(pad));
  showClock(pad);
  paint("totals", board.totals(pad));
  paint("notices", board.notices(pad));
  paint("entry", pad.isEntering ? entry(pad) : board.ending(pad));
  paint("foot", pad.mayScore && foot(pad));
  paint("tools", board.tools(pad));
  paint("sheet", board.paper(pad));
  const footer = document.getElementById("foot");
  footer.classList.toggle("saving", footer.querySelector(".save") !== null);
  // Undo and a disagreement's choices look the same whichever line they are about. See taps.js.
  footer.dataset.about = pad.draft ? "" : pad.sheet.last;
  document.getElementById("notices").dataset.about = pad.snapshot.clash?.id ?? "";
  if (pad.dialog) paint("dialog", dialog(pad));
  if (pad.dialog && !modal.open) modal.showModal();
  if (!pad.dialog && modal.open) modal.close();
  pad.remember();
}

/**
 * The browser keeps this page for weeks, so it has to ask for the new one after an upgrade.
 * @param {Pad} pad
 */
function refreshIfOld({ snapshot, draft, dialog: open, signal }) {
  const { content } = document.querySelector("meta[name=release]");
  const isOld = (snapshot.release ?? content) !== content;
  if (!isOld || draft || open || signal !== "online") return;
  if (sessionStorage.getItem("release") === snapshot.release) return;
  sessionStorage.setItem("release", snapshot.release);
  location.reload();
}

/** @param {string} id */
async function open(id) {
  const pad = new Pad(id);
  let queue = Promise.resolve();
  /** Taps and updates from the server run one at a time, in order. */
  const enqueue = (task, guarded = drawNews) => {
    const turn = queue.then(async () => {
      await task();
      if (pad.sheet) return guarded(() => draw(pad));
      paint("notices", board.storedGames(await readAll(), NOTHING_TO_SHOW[pad.signal]));
    });
    queue = turn.catch(() => {});
    return turn;
  };
  const reload = () =>
    enqueue(async () => {
      await pad.reload();
      if (pad.sheet) takeRuling(pad);
    });
  let isFresh = state && (await takeFirstState(state));
  if (isFresh) pad.signal = "online";
  await reload();

  // On plain http only the browser's cache can reopen this address, and it has yet to see it.
  let isCached = !state;
  const beat = heartbeat(async () => {
    if (!isFresh) pad.signal = await synchronise(id, reload);
    isFresh = false;
    await reload();
    if (!isCached) isCached = (await ask(location.pathname, { cache: "reload" }))?.status === 200;
    if (pad.sheet) refreshIfOld(pad);
    if (pad.signal !== "online") return;
    const refusedGames = await sendAll(id);
    if (refusedGames.length || pad.refusedGames.length)
      await enqueue(() => Object.assign(pad, { refusedGames }));
  });

  document.addEventListener("click", async ({ target }) => {
    const tapped = target.closest("[data-do]");
    if (!tapped) return;
    await enqueue(async () => {
      // A second tap on Save or Undo waits for the first, which has by then redrawn its button.
      if (!tapped.isConnected && WRITES.includes(tapped.dataset.do)) return;
      pad.problem = "";
      try {
        await ACTIONS[tapped.dataset.do](pad, JSON.parse(tapped.dataset.value));
      } catch (error) {
        pad.dialog = null;
        pad.problem = error instanceof Refusal ? ILLEGAL : NOT_STORED;
        if (!(error instanceof Refusal || error instanceof DOMException)) throw error;
      }
    }, drawAfterTap);
    if (pad.game.outbox.length || pad.game.seating || tapped.dataset.do === "settle") beat();
  });
  modal.addEventListener("cancel", () => enqueue(() => ACTIONS.close(pad), drawAfterTap));
  addEventListener("hashchange", reload);
  setInterval(() => pad.sheet && showClock(pad), 250);
  keepAwake();
  forgetOld(id);
  beat();
}

async function start() {
  // The address that was opened may hold a key.
  if (state) history.replaceState(null, "", `/g/${state.snapshot.id}/pad/${location.hash}`);
  const id = location.pathname.match(/^\/g\/([0-9a-f-]{36})\/pad\/$/)?.[1];
  install();
  guardTaps();
  if (!id) {
    const list = async () => paint("notices", board.storedGames(await readAll()));
    offerNewGame(fromPage("presets"), await readAll());
    // This address is the same with a signal, so Try again needs another.
    if (location.pathname === "/g/offline/") history.replaceState(null, "", "/");
    await list();
    return heartbeat(() => sendAll().then(list))();
  }
  // Without storage the pad cannot keep a hand, so use the plain form.
  await open(id).catch(() => location.replace(`/g/${id}/form/`));
}

if (modal.showModal) {
  document.body.toggleAttribute("data-started");
  start();
}
