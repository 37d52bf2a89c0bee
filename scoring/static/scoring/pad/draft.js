/**
 * The hand that is being tapped in.
 *
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {import("./arithmetic.js").Table} Table
 * @typedef {import("./sheet.js").Sheet} Sheet
 * @typedef {object} Draft
 * @property {string | null} after the line that it follows
 * @property {string[]} seen the lines that were on the sheet when it was begun
 * @property {string} [target] the line that it corrects
 * @property {string} [was] the version that the target had when it was opened
 * @property {number | null} [bidder] null when the hand is played with no bid
 * @property {number | string} [bid]
 * @property {number} [partner]
 * @property {number} [dealer]
 * @property {string} [trump]
 * @property {boolean} [all_tricks]
 * @property {boolean} [byCount]
 * @property {boolean} [rebidding] whether the bid has been opened again
 * @property {Record<string, number | null>} points those that have been tapped
 * @property {Record<number, number>} counts likewise
 */

import { campCount, canBeTaken, isHand, topBid } from "./arithmetic.js";

/** Points that seldom fall to anybody, so that they start with nobody. */
const RARE = ["gift", "turned_jack"];

/** @type {(sheet: Sheet) => Draft} */
export const begin = ({ last, lines }) => ({
  after: last,
  seen: lines.map(({ id }) => id),
  points: {},
  counts: {},
});

/** @type {(sheet: Sheet, line: Line, target?: string) => Draft} */
export function filledFrom(sheet, line, target) {
  const { bidder = null, bid, partner = bidder, dealer, trump, all_tricks = false } = line;
  const award = ({ key }) => [key, line.points[key] ?? null];
  const points = line.points ? Object.fromEntries(sheet.table.rules.points.map(award)) : {};
  const given = { bidder, bid, partner, dealer, trump, all_tricks, points };
  const opened = { target, was: sheet.versions[target] };
  return { ...begin(sheet), ...given, ...opened, counts: { ...line.taken }, byCount: !line.points };
}

/**
 * The draft on a sheet that may have changed under it, or null if it no longer fits.
 * If another phone has just entered this very hand, the draft stays where it was, so that the
 * server compares the two and does not count both.
 * @type {(draft: Draft, sheet: Sheet) => Draft | null}
 */
export function rebased(draft, sheet) {
  const { after, seen } = begin(sheet);
  if (sheet.final) return null;
  if (draft.target) return seen.includes(draft.target) ? { ...draft, after, seen } : null;
  if (seen.length < draft.seen.length) return null;
  const arrived = sheet.lines.slice(draft.seen.length);
  if (arrived.some(({ line }) => isHand(line))) return arrived.length === 1 ? draft : null;
  return sheet.outcome ? null : { ...draft, after, seen };
}

/** @type {(table: Table, draft: Draft) => "bid" | "partner" | "points"} */
export function stepOf({ rules }, { bidder, bid, partner, rebidding }) {
  if (rules.min_bid === null) return "points";
  if (rebidding || bidder === undefined || (bidder !== null && bid === undefined)) return "bid";
  return rules.partners === "called" && partner === undefined ? "partner" : "points";
}

/**
 * Point by point suits a short list in which some can be missing. Otherwise counting is quicker.
 * @type {(table: Table, draft: Draft) => boolean}
 */
export const isByCount = ({ rules: { points } }, { byCount }) =>
  byCount ?? (points.length > 6 || !points.some((point) => point.optional));

/** @type {(table: Table, draft: Draft) => number | undefined} */
function biddersCamp({ rules, sides }, { bidder }) {
  if (bidder == null) return undefined;
  return rules.partners === "called" ? 0 : bidder % sides.length;
}

/**
 * Who has each point. The bidder usually does, so only the exceptions need a tap.
 * @type {(table: Table, draft: Draft) => Record<string, number | null | undefined>}
 */
export function awardsOf(table, draft) {
  const usual = ({ key, optional }) =>
    optional && RARE.includes(key) ? null : biddersCamp(table, draft);
  const pairs = table.rules.points.map((point) => [point.key, usual(point)]);
  return { ...Object.fromEntries(pairs), ...draft.points };
}

/**
 * The counts to ask for, the bidder's first. Each offers only what the earlier ones leave
 * possible, and one that has no choice left is filled in.
 * @param {Table} table
 * @param {Draft} draft
 * @returns {{asked: {camp: number, choices: number[]}[], counts: (number | null)[]}}
 */
export function countsOf(table, draft) {
  const counts = Array(campCount(table)).fill(null);
  const first = biddersCamp(table, draft) ?? 0;
  const every = Array.from({ length: topBid(table.rules) + 1 }, (_, count) => count);
  const asked = [];
  for (const camp of new Set([first, ...counts.keys()])) {
    const trying = (count) => counts.map((known, other) => (other === camp ? count : known));
    const choices = every.filter((count) => canBeTaken(table.rules, trying(count)));
    if (choices.length > 1) asked.push({ camp, choices });
    counts[camp] = choices.find((n) => choices.length === 1 || n === draft.counts[camp]) ?? null;
    if (counts[camp] === null) break;
  }
  return { asked, counts };
}

/** @type {(table: Table, draft: Draft) => boolean} */
export const asksAllTricks = ({ rules }, { bid }) =>
  typeof bid === "string" && rules.moon.all_tricks;

/**
 * The line to send, once the draft is whole.
 * @type {(table: Table, draft: Draft) => Line | null}
 */
export function lineOf(table, draft) {
  if (stepOf(table, draft) !== "points") return null;
  const { bidder, bid, partner, dealer, trump, all_tricks = true } = draft;
  const line = { dealer, trump };
  if (bidder != null) Object.assign(line, { bidder, bid });
  if (table.rules.partners === "called" && partner !== bidder) line.partner = partner;
  if (asksAllTricks(table, draft)) line.all_tricks = all_tricks;
  if (isByCount(table, draft)) {
    const { counts } = countsOf(table, draft);
    return counts.includes(null) ? null : { ...line, taken: counts };
  }
  const points = awardsOf(table, draft);
  return Object.values(points).includes(undefined) ? null : { ...line, points };
}
