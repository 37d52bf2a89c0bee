/**
 * Scores a game on the phone, so that the pad needs no signal. The server is the authority: this
 * follows scoring/engine/, and tests/scoring/test_arithmetic.py keeps the two equal.
 *
 * @typedef {{key: string, label: string, value: number, optional: boolean}} Point
 * @typedef {Record<string, any> & {points: Point[]}} Rules as `Rules.as_json` gives them
 * @typedef {Record<string, any>} Line a line of a game document, with seat numbers for players
 * @typedef {{rules: Rules, sides: string[][], seating: number[]}} Table
 * @typedef {{winners: number[], reason: string}} Outcome
 * @typedef {{change: number[], bidders: number[], made: boolean | null, outright: boolean}} Effect
 * @typedef {Effect & {line: Line, totals: number[]}} Row
 * @typedef {object} Board
 * @property {number[]} totals
 * @property {number} dealer the seat that deals next
 * @property {number} hands
 * @property {boolean} time whether time has been called
 * @property {Row[]} rows
 * @property {Outcome | null} outcome
 */

/** A line that these totals make illegal. Its message is the engine's code. */
export class Refusal extends Error {}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {Rules} rules */
export const topBid = (rules) => sum(rules.points.map((point) => point.value));

/** @param {Line} line */
export const isHand = (line) => !(line.adjust || line.passed || line.time || line.final);

/**
 * How many groups a hand's points are shared between.
 * @param {Table} table
 */
export const campCount = ({ rules, sides }) => (rules.partners === "called" ? 2 : sides.length);

/**
 * @param {Table} table
 * @returns {Board}
 */
export function start({ sides, seating }) {
  const totals = sides.map(() => 0);
  return { totals, dealer: seating[0], hands: 0, time: false, rows: [], outcome: null };
}

/**
 * @param {Table} table
 * @param {Board} board
 * @param {Line} line
 * @returns {Board}
 */
export function play(table, board, line) {
  const { rules, seating } = table;
  const played = isHand(line);
  const effect = played
    ? scoreHand(table, board.totals, line)
    : { change: line.adjust ?? board.totals.map(() => 0), bidders: [], made: null };
  const floor = rules.floor ?? -Infinity;
  const totals = board.totals.map((total, side) => Math.max(floor, total + effect.change[side]));
  const change = totals.map((total, side) => total - board.totals[side]);
  const dealt = line.dealer ?? board.dealer;
  const movesOn = played || (line.passed && rules.all_pass === "next_dealer");
  const next = {
    totals,
    dealer: movesOn ? seating[(seating.indexOf(dealt) + 1) % seating.length] : dealt,
    hands: board.hands + Number(played),
    time: board.time || Boolean(line.time),
    rows: [...board.rows, { ...effect, line, change, totals }],
  };
  return { ...next, outcome: findOutcome(rules, board.totals, next) };
}

/**
 * What each side took or, with called partners, the bidders and the defenders.
 * @param {Table} table
 * @param {Line} hand
 * @returns {number[]}
 */
export function takenIn(table, hand) {
  const worth = (camp) =>
    table.rules.points.map((point) => (hand.points[point.key] === camp ? point.value : 0));
  return hand.taken ?? Array.from({ length: campCount(table) }, (_, camp) => sum(worth(camp)));
}

/**
 * Whether some award of the points gives these counts, null standing for any count.
 * @param {Rules} rules
 * @param {(number | null)[]} counts
 */
export function canBeTaken({ points }, counts) {
  const anyoneElse = counts.includes(null);
  const failed = new Set();
  const fits = (index, wanted) => {
    if (index === points.length) return sum(wanted) === 0;
    const state = `${index} ${[...wanted].sort()}`;
    if (failed.has(state)) return false;
    const { value, optional } = points[index];
    const give = (to) => wanted.map((count, side) => (side === to ? count - value : count));
    if (wanted.some((count, side) => count >= value && fits(index + 1, give(side)))) return true;
    if ((optional || anyoneElse) && fits(index + 1, wanted)) return true;
    failed.add(state);
    return false;
  };
  const known = counts.filter((count) => count !== null);
  return fits(0, known);
}

/**
 * @param {Rules} rules
 * @param {number} total the bidder's, before the hand
 */
export const mayBidMoon = ({ moon }, total) =>
  Boolean(moon) && (total >= 0 || moon.in_the_hole !== "not_allowed");

/**
 * @param {Table} table
 * @param {number[]} totals
 * @param {Line} hand
 * @returns {Effect}
 */
function scoreHand(table, totals, hand) {
  const { rules } = table;
  const taken = takenIn(table, hand);
  if (hand.bid == null) return { change: taken, bidders: [], made: null, outright: false };

  const called = rules.partners === "called";
  const seats = [hand.bidder, hand.partner ?? hand.bidder];
  const bidders = [...new Set(seats.map((seat) => seat % totals.length))];
  const isMoon = typeof hand.bid === "string";
  if (isMoon && !mayBidMoon(rules, totals[bidders[0]])) throw new Refusal("moon_not_allowed");

  const took = taken[called ? 0 : bidders[0]];
  const { gain, made, outright } = (isMoon ? settleMoon : settleBid)(rules, hand, took);
  const toZero = isMoon && made && totals[bidders[0]] < 0 && rules.moon.in_the_hole === "to_zero";
  const change = totals.map((total, side) => {
    if (!bidders.includes(side)) return taken[called ? 1 : side];
    return toZero ? Math.max(0, -total) : gain;
  });
  return { change, bidders, made, outright: outright && !toZero };
}

/** @type {(rules: Rules, hand: Line, took: number) => {gain: number, made: boolean, outright: boolean}} */
function settleBid(rules, { bid }, took) {
  if (took < bid) return { gain: -bid, made: false, outright: false };
  const swept = (rules.sweep === "wins" ? took : bid) === topBid(rules);
  return { gain: took, made: true, outright: swept && rules.sweep !== "plain" };
}

/** @type {typeof settleBid} */
function settleMoon(rules, hand, took) {
  const { moon } = rules;
  const made = took === topBid(rules) && (Boolean(hand.all_tricks) || !moon.all_tricks);
  const worth = made ? moon.made : moon.failed;
  const outright = worth === "win" || worth === "lose";
  const times = hand.bid === "double_moon" ? 2 : 1;
  const stake = outright ? topBid(rules) : (worth === "target" ? rules.target : worth) * times;
  return { gain: made ? stake : -stake, made, outright };
}

/**
 * Those of `sides` that have the highest total among them.
 * @type {(totals: number[], sides: number[]) => number[]}
 */
export function highest(totals, sides) {
  const best = Math.max(...sides.map((side) => totals[side]));
  return sides.filter((side) => totals[side] === best);
}

/** @type {(rows: Row[], side: number) => number} */
export const timesSet = (rows, side) =>
  rows.filter(({ made, bidders }) => made === false && bidders.includes(side)).length;

/** @type {(rules: Rules, before: number[], board: Omit<Board, "outcome">) => Outcome | null} */
function findOutcome(rules, before, { totals, hands, time, rows }) {
  const row = rows[rows.length - 1];
  const sides = [...totals.keys()];
  const bidding = sides.filter((side) => row.bidders.includes(side));
  if (row.outright && row.made) return { winners: bidding, reason: "moon" };

  const isBust = (side) =>
    (row.outright && bidding.includes(side)) ||
    totals[side] <= (rules.lose_at ?? -Infinity) ||
    timesSet(rows, side) >= (rules.lose_on_sets ?? Infinity);
  if (sides.some(isBust)) {
    const left = sides.filter((side) => !isBust(side));
    return { winners: highest(totals, left.length ? left : sides), reason: "bust" };
  }

  const out = rules.target === null ? [] : goingOut(rules, before, row);
  if (out.length) return { winners: out, reason: "target" };

  if (!time && hands < (rules.hands ?? Infinity)) return null;
  const winners = highest(totals, sides);
  if (winners.length > 1 && rules.on_tie === "extra_hand") return null;
  return { winners, reason: time ? "time" : "hands" };
}

/** @type {(rules: Rules, before: number[], row: Row) => number[]} */
function goingOut(rules, before, { line, totals, bidders, made }) {
  const lead = (side) => totals[side] - Math.max(...totals.filter((_, other) => other !== side));
  const able = [...totals.keys()].filter(
    (side) =>
      totals[side] >= rules.target &&
      (made || !bidders.includes(side)) &&
      lead(side) >= (rules.win_by ?? -Infinity),
  );
  const ableBidders = able.filter((side) => bidders.includes(side));
  if (rules.going_out === "bidder_only") return highest(totals, ableBidders);
  if (rules.going_out === "bidder_first" && ableBidders.length) return highest(totals, ableBidders);
  if (rules.going_out === "count_in_order" && able.length > 1 && isHand(line)) {
    if (!line.points) throw new Refusal("points_needed");
    const running = [...before];
    for (const { key, value } of rules.points) {
      const side = line.points[key];
      if (!able.includes(side)) continue;
      running[side] += value;
      if (running[side] >= rules.target) return [side];
    }
  }
  const leaders = highest(totals, able);
  if (leaders.length > 1 && rules.going_out === "high_score_then_bidder") {
    return leaders.filter((side) => bidders.includes(side));
  }
  return leaders.length === 1 ? leaders : [];
}
