/**
 * Sends each game's outbox in order, and fetches what other phones have sent. See docs/sync.md.
 * @typedef {import("./store.js").Kept} Kept
 */

import { ask } from "../heartbeat.js";
import { read, readAll, update } from "./store.js";

/** The conflicts after which the server has the line, so the phone can let go of it. */
const KEPT_BY_SERVER = ["held", "dropped"];

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** @param {Kept} game */
export const unsent = (game) => game.outbox.filter((parcel) => !parcel.sent).length;

/**
 * The server's own JSON, or null for anything else, such as a hotspot's welcome page.
 * @param {Awaited<ReturnType<typeof ask>>} answer
 */
function bodyOf(answer) {
  if (!answer || answer.status >= 500 || answer.status === 429) return null;
  try {
    const body = JSON.parse(answer.text);
    return body.id || body.error?.code ? body : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} id the game's
 * @param {string} route
 * @param {object} body
 * @returns {Promise<{error?: {code: string, message: string}} | null>} null for no answer
 */
export async function post(id, route, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  return bodyOf(await ask(`/api/v1/games/${id}/${route}/`, options));
}

/**
 * Stops at the first line that the server does not take, since the rest follow it.
 * @param {Kept} game
 * @param {() => void} [onProgress]
 * @returns {Promise<boolean>} whether the server answered
 */
async function send({ id, outbox, seating }, onProgress) {
  for (const { sent, ...parcel } of outbox) {
    if (sent) continue;
    const answer = await post(id, "hands", parcel);
    if (!answer) return false;
    const taken = !answer.error || KEPT_BY_SERVER.includes(answer.error.code);
    await update(id, (game) => {
      game.refused = taken ? "" : answer.error.message;
      for (const kept of game.outbox) kept.sent ||= taken && kept.id === parcel.id;
    });
    onProgress?.();
    if (!taken) return true;
  }
  if (!seating) return true;
  if (!(await post(id, "seating", { seating }))) return false;
  await update(id, (game) => {
    game.snapshot.seating = seating;
    game.etag = "";
    if (`${game.seating}` === `${seating}`) game.seating = undefined;
  });
  return true;
}

/**
 * Sends what this phone holds for every game, or for all but one.
 * @param {string} [except]
 * @returns {Promise<Kept[]>} those with lines that the server has refused
 */
export async function sendAll(except) {
  const refused = [];
  for (const game of await readAll()) {
    if (game.id === except || !(unsent(game) || game.seating)) continue;
    await send(game);
    const after = await read(game.id);
    if (after.refused) refused.push(after);
  }
  return refused;
}

/**
 * Brings one game up to date in both directions.
 * @param {string} id
 * @param {() => void} onProgress
 * @returns {Promise<"online" | "offline" | "gone">}
 */
export async function synchronise(id, onProgress) {
  if (!(await send(await read(id), onProgress))) return "offline";
  const { etag, outbox } = await read(id);
  const headers = etag && !outbox.length ? { "If-None-Match": etag } : {};
  const answer = await ask(`/g/${id}/pad/state/`, { headers });
  if (answer?.status === 304) return "online";
  if (answer?.status === 404) return "gone";
  const snapshot = bodyOf(answer);
  if (snapshot?.id !== id) return "offline";

  const included = outbox.filter((parcel) => parcel.sent).map((parcel) => parcel.id);
  await update(id, (game) => {
    game.heardAt = Date.now();
    if (game.outbox.every((parcel) => included.includes(parcel.id))) {
      Object.assign(game, { snapshot, etag: answer.etag, outbox: [] });
    } else {
      // The outbox was written on the old sheet, which has to stay under it until it has gone.
      const { lines, last, winners } = game.snapshot;
      Object.assign(game, { snapshot: { ...snapshot, lines, last, winners }, etag: "" });
    }
  });
  return "online";
}
