// @ts-check
// A phone with no screen: the pad's own modules, driven by phones.py in lines of JSON.
// Each request that the pad makes goes back the same way, for the server to answer.
import "fake-indexeddb/auto";
import { createInterface } from "node:readline";

/** @param {object} message */
const say = (message) => console.log(JSON.stringify(message));
const session = new Map();
const document = { cookie: "", addEventListener() {} };
let now = 1e12;
/** @type {any} the pad's modules are loaded by name, so their types are not known here */
let pad;
/** @type {(answer: unknown) => void} */
let answered;

Date.now = () => now;
Object.assign(globalThis, {
  setTimeout() {}, // The test says when a request fails, however slow the machine.
  addEventListener() {},
  scrollTo() {},
  document,
  sessionStorage: { getItem: session.get.bind(session), setItem: session.set.bind(session) },
  /** @type {(url: string, options: RequestInit) => Promise<object>} */
  async fetch(url, { method = "GET", headers, body }) {
    say({ request: { url, method, headers, body } });
    const answer = await new Promise((resolve) => {
      answered = resolve;
    });
    if (!answer) throw new TypeError("No answer");
    return { ...answer, headers: { get: () => answer.etag }, text: async () => answer.text };
  },
});

/** @param {string} name */
const load = (name) => import(`../../../scoring/static/scoring/pad/${name}.js`);
const names = [
  "actions",
  "arithmetic",
  "board",
  "dialogs",
  "entry",
  "html",
  "pad",
  "store",
  "sync",
];
const { ACTIONS, Pad, Refusal, dialog, foot, html, notices, synchronise, update } = Object.assign(
  {},
  ...(await Promise.all(names.map(load))),
);

/** @type {Record<string, (...values: any[]) => unknown>} */
const COMMANDS = {
  async open(id, isNewTab) {
    if (isNewTab) session.clear();
    pad = new Pad(id);
    await pad.reload();
  },
  async sync() {
    pad.signal = await synchronise(pad.id, () => {});
    await pad.reload();
  },
  async tap(action, value) {
    pad.problem = "";
    try {
      await ACTIONS[action](pad, value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      pad.problem = /** @type {Error} */ (error).message;
    }
  },
  store: (kept) => update(kept.id, (/** @type {object} */ game) => Object.assign(game, kept)),
  wait(seconds) {
    now += seconds * 1000;
  },
};

function screen() {
  if (!pad?.sheet) return {};
  pad.remember();
  const { lines, final, totals, outcome, board } = pad.sheet;
  const { outbox, aside = [], snapshot } = pad.game;
  const { text } = html`${notices(pad)}${foot(pad)}${pad.dialog && dialog(pad)}`;
  const dealer = pad.dealer ?? board.dealer;
  const [{ clash }, { trump = null }] = [snapshot, pad.hand];
  return { lines, final, totals, outcome, dealer, trump, outbox, aside, clash, markup: text };
}

createInterface({ input: process.stdin }).on("line", async (text) => {
  const { command, values, answer, cookie } = JSON.parse(text);
  Object.assign(document, { cookie });
  if (!command) return answered(answer);
  await COMMANDS[command](...values);
  say({ screen: screen() });
});
