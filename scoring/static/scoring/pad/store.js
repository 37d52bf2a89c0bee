/**
 * The phone's own copy of its games, in IndexedDB. docs/sync.md describes the format.
 *
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {{id: string, after: string | null, line: Line, sent?: boolean}} QueuedLine
 * @typedef {object} StoredGame
 * @property {string} id the game's
 * @property {Record<string, any> | null} snapshot the server's latest state of it
 * @property {string} etag
 * @property {QueuedLine[]} outbox lines that the snapshot does not include yet
 * @property {number[]} [seating] a change of dealer or seats that is still to be sent
 * @property {{seat: number, lines: number}} [dealerChange] likewise: who deals the next hand
 * @property {string} [refused] why the server has shut this phone out of the game
 * @property {(QueuedLine & {why: string})[]} [aside] lines that the server would not take
 * @property {{id: string, at: number}[]} [arrivals] other phones' hands since this one's last
 * @property {{key: string, follows?: string, at: number, known?: boolean}} [start] if started here
 * @property {string} [rematch] the id of the rematch that this phone started
 * @property {number} [heardAt] when the snapshot came
 */

import { watched } from "./stalled.js";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

let connection;

// WebKit freezes a page that is left with its transactions open, and they then block every later
// page's. So leaving aborts them, and they start again if the page comes back.

/** @type {Set<IDBTransaction>} */
const underWay = new Set();
/** @type {Promise<unknown> | null} while the page is away, its return */
let away = null;
let departures = 0;

addEventListener("pagehide", () => {
  departures += 1;
  away ??= new Promise((resolve) => {
    const comeBack = () => {
      away = null;
      resolve();
    };
    addEventListener("pageshow", comeBack, { once: true });
  });
  for (const transaction of underWay) {
    try {
      transaction.abort();
    } catch {
      // It is already committing, and needs nothing more from this page.
    }
  }
});

/**
 * @param {IDBTransaction} transaction
 * @returns {Promise<void>}
 */
function finished(transaction) {
  underWay.add(transaction);
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new DOMException("", "AbortError"));
  }).finally(() => underWay.delete(transaction));
}

/** @returns {Promise<IDBDatabase>} */
function database() {
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("pitchleague", 1);
    request.onupgradeneeded = () => {
      if (away) return request.transaction.abort();
      finished(request.transaction).catch(reject);
      request.result.createObjectStore("games", { keyPath: "id" });
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return connection;
}

/**
 * Resolves only once the transaction is on disk. `work` runs again if leaving the page undid it.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(games: IDBObjectStore) => {result: T}} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const begin = async () => {
    const opened = await database();
    if (away) throw new DOMException("The page has been left", "AbortError");
    return opened.transaction("games", mode, { durability: "strict" });
  };
  const attempt = async () => {
    const transaction = await begin().catch((error) => {
      if (away) throw error;
      connection = undefined; // Safari closes the connection of a page that has been asleep.
      return begin();
    });
    const answer = work(transaction.objectStore("games"));
    await finished(transaction);
    return answer.result;
  };
  while (away) await away;
  const before = departures;
  return watched(attempt()).catch((error) => {
    if (departures === before) throw error;
    return transact(mode, work);
  });
}

/** @type {(id: string) => StoredGame} */
const blank = (id) => ({ id, snapshot: null, etag: "", outbox: [] });

/** @type {(id: string) => Promise<StoredGame>} */
export const read = async (id) =>
  (await transact("readonly", (games) => games.get(id))) ?? blank(id);

/** @type {() => Promise<StoredGame[]>} newest first */
export const readAll = async () =>
  (await transact("readonly", (games) => games.getAll())).sort(
    (a, b) => (b.heardAt ?? 0) - (a.heardAt ?? 0),
  );

/**
 * Reads and writes in one transaction, so that two tabs cannot lose each other's lines.
 * @param {string} id
 * @param {(game: StoredGame) => void} change
 * @returns {Promise<StoredGame>}
 */
export function update(id, change) {
  return transact("readwrite", (games) => {
    const answer = { result: blank(id) };
    games.get(id).onsuccess = ({ target }) => {
      answer.result = target.result ?? answer.result;
      change(answer.result);
      games.put(answer.result);
    };
    return answer;
  });
}

/**
 * Drops the copies of old games that have nothing left to send. The server still has them.
 * @param {string} except
 */
export function forgetOld(except) {
  return transact("readwrite", (games) => {
    const request = games.getAll();
    request.onsuccess = () => {
      for (const { id, heardAt, outbox, aside, seating } of request.result) {
        const isOwed = outbox.length || aside?.length || seating;
        if (id !== except && !isOwed && Date.now() - heardAt > KEPT_MS) games.delete(id);
      }
    };
    return request;
  });
}

/** 128 random bits. */
export const randomHex = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** A random UUID. `crypto.randomUUID` is missing on plain http. */
export const newId = (version = 4) =>
  randomHex().replace(/(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-${version}$3-8$4-`);
