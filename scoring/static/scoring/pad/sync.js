/**
 * Sends each game's outbox in order, and fetches what other phones have sent. See docs/sync.md.
 * @typedef {import("./store.js").QueuedLine} QueuedLine
 * @typedef {import("./store.js").StoredGame} StoredGame
 */

import { ask } from "../heartbeat.js";
import { isHand } from "./arithmetic.js";
import { sheetOf } from "./sheet.js";
import { newId, read, readAll, update } from "./store.js";

/** The conflicts after which the server has the line, so it can leave the outbox. */
const KEPT_BY_SERVER = ["held", "dropped"];
/** Refusals of the phone or the game, which every other line would get too. */
const SHUT_OUT = [401, 403, 404];

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/**
 * What this phone may do. Under rules that an older pad cannot score, `access` is "none".
 * @param {Record<string, any>} snapshot
 */
export const accessIn = (snapshot) => snapshot.access_since_1_3 ?? snapshot.access;

/** @param {StoredGame} game */
export const unsent = (game) => game.outbox.filter((queued) => !queued.sent).length;

/**
 * How many lines are on this phone and nowhere else.
 * @param {StoredGame} game
 */
export const undelivered = (game) => unsent(game) + (game.aside?.length ?? 0);

/**
 * The server's own JSON, or null for anything else, such as a hotspot's welcome page.
 * @param {Awaited<ReturnType<typeof ask>>} answer
 */
function bodyOf(answer) {
  if (!answer || answer.status >= 500 || answer.status === 429) return null;
  try {
    const body = JSON.parse(answer.text);
    return body.id || body.error?.code ? { ...body, status: answer.status } : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} id the game's
 * @param {string} route
 * @param {object} body
 * @returns {Promise<{status: number, error?: {code: string, message: string}} | null>} null for no answer
 */
export async function post(id, route, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  return bodyOf(await ask(`/api/v1/games/${id}/${route}/`, options));
}

/**
 * Takes a line out of the queue and keeps it on the phone.
 * @type {(game: StoredGame, id: string, why: string) => void}
 */
export function putAside(game, id, why) {
  const queued = game.outbox.find((kept) => kept.id === id);
  if (!queued) return;
  game.outbox = game.outbox.filter((kept) => kept !== queued);
  game.aside = [...(game.aside ?? []), { ...queued, why }];
}

/** @type {(game: StoredGame, queued: QueuedLine, answer: Record<string, any>) => void} */
function takeAnswer(game, { id, after }, { status, error }) {
  game.refused = SHUT_OUT.includes(status) ? error.message : "";
  if (game.refused) return;
  const queued = game.outbox.find((kept) => kept.id === id);
  if (!queued) return; // Another tab has dealt with it.
  queued.sent = !error || KEPT_BY_SERVER.includes(error.code);
  if (queued.sent) return;
  for (const next of game.outbox) if (next.after === id) next.after = after;
  if (error.code === "id_reused") queued.id = newId();
  putAside(game, queued.id, error.message);
}

/**
 * Whether this phone started the game, and the server has yet to accept it.
 * @param {StoredGame} game
 */
export const isOnlyHere = ({ start }) => Boolean(start && !start.known);

/**
 * Tells the server of a game that this phone started, after the one that it is a rematch of.
 * @param {StoredGame} kept
 * @returns {Promise<StoredGame | null>} null for no answer
 */
async function sendStart({ id, start: { key, follows, known, at }, snapshot }) {
  if (follows && !known && !(await send(await read(follows)))) return null;
  const { rules, rules_name, sides, seating } = snapshot;
  const age = (Date.now() - at) / 1000 || 0;
  const answer = await post(id, "start", { key, follows, age, rules, rules_name, sides, seating });
  if (!answer) return null;
  return update(id, (game) => {
    game.start.known ||= !answer.error;
    game.refused = answer.error && unsent(game) ? answer.error.message : "";
  });
}

/**
 * Sends the outbox in order. Only a phone that is shut out of the game stops before its end.
 * @param {StoredGame} kept
 * @param {() => void} [onProgress]
 * @returns {Promise<boolean>} whether the server answered
 */
async function send(kept, onProgress) {
  const { id, seating, dealerChange } = kept;
  // Starting it again mends a lost cookie, or a game that was removed before its first hand.
  if (isOnlyHere(kept) || (kept.start && kept.refused)) kept = await sendStart(kept);
  if (!kept || isOnlyHere(kept)) return Boolean(kept);
  while (unsent(kept)) {
    const { sent, ...body } = kept.outbox.find((one) => !one.sent);
    const answer = await post(id, "hands", { ...body, queued: true });
    if (!answer) return false;
    kept = await update(id, (game) => takeAnswer(game, body, answer));
    onProgress?.();
    if (kept.refused) return true;
  }
  if (!seating) return true;
  const answer = await post(id, "seating", { seating, dealer_change: dealerChange });
  if (!answer) return false;
  await update(id, (game) => {
    if (!answer.error) {
      Object.assign(game.snapshot, { seating, dealer_change: answer.dealer_change });
    }
    game.etag = "";
    if (
      JSON.stringify([game.seating, game.dealerChange]) !== JSON.stringify([seating, dealerChange])
    )
      return;
    Object.assign(game, { seating: undefined, dealerChange: undefined });
  });
  return true;
}

/**
 * Sends what this phone holds for every game, or for all but one.
 * @param {string} [except]
 * @returns {Promise<StoredGame[]>} those with lines that the server has refused
 */
export async function sendAll(except) {
  const refused = [];
  for (const game of (await readAll()).reverse()) {
    if (game.id === except || !(undelivered(game) || game.seating)) continue;
    await send(await read(game.id));
    const after = await read(game.id);
    if (after.refused || after.aside?.length) refused.push(after);
  }
  return refused;
}

/**
 * While the table has yet to choose between two versions, each phone goes on with its own.
 * @type {(game: StoredGame, snapshot: Record<string, any>) => boolean}
 */
const keepsOwnVersion = ({ outbox }, { clash, held_ids, lines, ...snapshot }) =>
  ["score", "manage"].includes(accessIn(snapshot)) &&
  clash?.options.length > 1 &&
  !lines.some(({ line }) => line.final) &&
  outbox.some(({ id }) => held_ids.includes(id));

/**
 * The hands from other phones since the last one that this phone entered, and when each came.
 * @type {(snapshot: Record<string, any>, game: StoredGame) => StoredGame["arrivals"]}
 */
function arrivalsIn({ lines, same_as }, game) {
  const hands = lines.filter(({ line }) => isHand(line)).map(({ id }) => id);
  if (!game.snapshot) return hands.slice(-1).map((id) => ({ id, at: 0 }));
  const own = game.outbox.map(({ id }) => same_as[id] ?? id);
  const known = sheetOf(game).places;
  return hands
    .slice(Math.max(-1, ...own.map((id) => hands.indexOf(id))) + 1)
    .map((id) =>
      known.includes(id) ? game.arrivals?.find((old) => old.id === id) : { id, at: Date.now() },
    )
    .filter(Boolean);
}

/**
 * Stores the state that came in the page, unless the phone has the game already.
 * @param {{snapshot: Record<string, any>, etag: string}} state
 * @returns {Promise<boolean>} whether it did
 */
export async function takeFirstState({ snapshot, etag }) {
  const kept = await update(snapshot.id, (game) => {
    if (game.snapshot) return;
    const arrivals = arrivalsIn(snapshot, game);
    Object.assign(game, { snapshot, etag, arrivals, heardAt: Date.now() });
  });
  return kept.snapshot === snapshot;
}

/**
 * Brings one game up to date in both directions.
 * @param {string} id
 * @param {() => void} onProgress
 * @returns {Promise<"online" | "offline" | "gone">}
 */
export async function synchronise(id, onProgress) {
  if (!(await send(await read(id), onProgress))) return "offline";
  const kept = await read(id);
  if (isOnlyHere(kept)) return "online";
  const { etag, outbox } = kept;
  const headers = etag && !outbox.length ? { "If-None-Match": etag } : {};
  const answer = await ask(`/g/${id}/pad/state/`, { headers });
  if (answer?.status === 304) return "online";
  if (answer?.status === 404) return "gone";
  const { status, ...snapshot } = bodyOf(answer) ?? {};
  if (snapshot.id !== id) return "offline";

  const included = outbox.filter((queued) => queued.sent).map((queued) => queued.id);
  await update(id, (game) => {
    game.heardAt = Date.now();
    const allThere = game.outbox.every((queued) => included.includes(queued.id));
    if (allThere && !keepsOwnVersion(game, snapshot)) {
      const arrivals = arrivalsIn(snapshot, game);
      Object.assign(game, { snapshot, etag: answer.etag, outbox: [], arrivals });
    } else {
      // The outbox is played on top of the old lines, so keep those until it is empty.
      const { lines, log, last, winners } = game.snapshot;
      Object.assign(game, { snapshot: { ...snapshot, lines, log, last, winners }, etag: "" });
    }
  });
  return "online";
}
