/**
 * The pad's words. They follow scoring/wording.py, which the phone cannot ask with no signal.
 *
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {import("./arithmetic.js").Table} Table
 * @typedef {import("./sheet.js").Sheet} Sheet
 */

import { isHand, timesSet } from "./arithmetic.js";
import { handNumber } from "./sheet.js";

export const SUITS = { S: "♠", H: "♥", C: "♣", D: "♦" };

/** @param {number} number */
export const figure = (number) => String(number).replace("-", "−");

/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** First words that are not a name by themselves. */
const NOT_A_NAME = /^(the|l[oa]s|la|el|mrs?|ms|miss|dr|aunt|uncle|big|little|old)\.? /i;

/**
 * The players in seat order. Partners go by first name where that tells them all apart. A side's
 * only name stays whole, since it may be a team's.
 * @param {Table} table
 */
export function seatNames({ sides }) {
  const full = sides[0].flatMap((_, place) => sides.map((side) => side[place]));
  const first = full.map((name) => (NOT_A_NAME.test(name) ? name : name.trim().split(" ")[0]));
  return sides[0].length > 1 && new Set(first).size === full.length ? first : full;
}

/** @param {Table} table */
export const sideNames = (table) =>
  table.sides.map((_, side, { length }) =>
    seatNames(table)
      .filter((_name, seat) => seat % length === side)
      .join(" & "),
  );

/** @param {Table} table */
export const campNames = (table) =>
  table.rules.partners === "called" ? ["Bidders", "Defenders"] : sideNames(table);

/** @type {(table: Table, bid: number | string) => string} */
export function bidName({ rules }, bid) {
  if (typeof bid === "number") return String(bid);
  return bid === "double_moon" ? `double ${rules.moon_name}` : rules.moon_name;
}

/** @type {(table: Table, line: Line) => string} */
export function heading(table, line) {
  if (line.adjust) return line.note || "Penalty";
  if (line.passed) return "All passed";
  if (line.time) return "Time called";
  if (line.final) return "Final score";
  if (line.bid == null) return table.rules.min_bid ? "No bid" : "Played";
  const names = seatNames(table);
  const partner =
    (line.partner ?? line.bidder) === line.bidder ? "" : ` with ${names[line.partner]}`;
  return `${names[line.bidder]} bid ${bidName(table, line.bid)}${partner}`;
}

/**
 * The whole line, as in "Ann bid 2. High and Jack to Ann & Cal; Low and Game to Bea & Dov".
 * @type {(table: Table, line: Line) => string}
 */
export function describe(table, line) {
  if (line.undo) return "Undo a line";
  if (line.correct) return `Correct a line to: ${describe(table, line.line)}`;
  const camps = campNames(table);
  const share = (name, camp) => {
    const won = table.rules.points.filter(({ key }) => line.points[key] === camp);
    const labels = won.map(({ label }) => label).join(", ");
    return labels && `${labels.replace(/, ([^,]*)$/, " and $1")} to ${name}`;
  };
  const parts = line.points
    ? camps.map(share)
    : (line.taken?.map((count, camp) => `${camps[camp]} took ${count}`) ??
      line.adjust?.map((change, side) => change && `${sideNames(table)[side]} ${signed(change)}`));
  return [heading(table, line), parts?.filter(Boolean).join("; ")].filter(Boolean).join(". ");
}

/** @type {(sheet: Sheet, id: string) => string} */
export function lineName({ table, lines }, id) {
  const index = lines.findIndex((written) => written.id === id);
  if (index < 0) return "the final score";
  const { line } = lines[index];
  return isHand(line) ? `hand ${handNumber(lines, index)}` : `“${heading(table, line)}”`;
}

/**
 * As in "Ann & Cal set: −3. Bea & Dov +2".
 * @type {(table: Table, row: import("./arithmetic.js").Row) => string}
 */
export function resultOf(table, { change, bidders, made }) {
  const names = sideNames(table);
  const said = bidders.map(
    (side) => `${names[side]}${made ? "" : " set:"} ${signed(change[side])}`,
  );
  const others = [...change.keys()].filter((side) => change[side] && !bidders.includes(side));
  if (table.rules.partners === "called" && bidders.length && others.length > 1) {
    return [...said, `Defenders ${signed(change[others[0]])}`].join(". ");
  }
  return [...said, ...others.map((side) => `${names[side]} ${signed(change[side])}`)].join(". ");
}

/** @type {(table: Table, winners: number[]) => string} */
export function whoWon(table, winners) {
  const names = winners.map((side) => sideNames(table)[side]);
  return names.length === 1 ? `Game to ${names[0]}` : `${names.join(" and ")} share the game`;
}

/** @param {Sheet} sheet one that has ended */
export function whyWon({ table: { rules }, board, totals, outcome: { winners, reason } }) {
  const { target, going_out, lose_on_sets } = rules;
  if (totals.some((_, side) => timesSet(board.rows, side) === lose_on_sets)) {
    return `Being set ${lose_on_sets === 1 ? "once" : `${lose_on_sets} times`} loses the game.`;
  }
  if (reason !== "target") {
    return {
      final: "The final score was typed in.",
      no_score: "No score was recorded.",
      moon: "Taking every point wins the game outright.",
      bust: "Going bust loses the game.",
      time: "Time was called.",
      hands: `That is the end of ${counted(board.hands, "hand")}.`,
    }[reason];
  }
  const rivals = [...totals.keys()].filter((n) => totals[n] >= target && !winners.includes(n));
  if (!rivals.length) return `First to ${target}.`;
  if (going_out === "count_in_order") return `First to ${target}, counting the points in order.`;
  const { bidders } = board.rows[board.rows.length - 1];
  const bidding = (side) => bidders.includes(side);
  const level = rivals.some((side) => totals[side] === totals[winners[0]]);
  if (going_out === "high_score_then_bidder" && level && bidding(winners[0])) {
    return "The totals are level, so the side that made the bid goes out.";
  }
  const byTotal = ["high_score", "high_score_then_bidder"].includes(going_out);
  if (byTotal || !bidding(winners[0]) || rivals.every(bidding)) {
    return `The highest total at or past ${target}.`;
  }
  const reached = `More than one side reached ${target}`;
  if (rivals.some(bidding))
    return `${reached}. The bidder and partner go out first, and the higher total wins.`;
  if (winners.length > 1) return `${reached}, and the bidder and partner go out first.`;
  return `${reached}, and the bidder${winners[0] === bidders[0] ? "" : "’s partner"} goes out first.`;
}
