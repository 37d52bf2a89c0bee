/**
 * The sheet as this phone knows it: the server's lines, and then the outbox's.
 *
 * @typedef {import("./arithmetic.js").Board} Board
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {{id: string, line: Line}} Written
 * @typedef {object} Sheet
 * @property {import("./arithmetic.js").Table} table
 * @property {Written[]} lines those after `board.rows` no longer count
 * @property {Written | null} final a typed score, which stands in for the lines
 * @property {string | null} last the id that the next line follows
 * @property {Board} board
 * @property {number[]} totals
 * @property {import("./arithmetic.js").Outcome | null} outcome
 */

import { isHand, play, start } from "./arithmetic.js";

/**
 * Plays lines up to the end of the game. Throws a `Refusal` if one is illegal.
 * @type {(table: Sheet["table"], lines: Written[]) => Board}
 */
export function score(table, lines) {
  let board = start(table);
  for (const { line } of lines) {
    if (board.outcome || (line.tricks && !line.points)) break;
    board = play(table, board, line);
  }
  return board;
}

/** @type {(lines: Written[], sent: Written) => Written[]} */
export function withLine(lines, { id, line }) {
  if (line.undo) return lines.filter((old) => old.id !== line.undo);
  if (line.correct)
    return lines.map((old) => (old.id === line.correct ? { ...old, ...line } : old));
  return [...lines, { id, line }];
}

/** @type {(game: import("./store.js").Kept) => Sheet} */
export function sheetOf({ snapshot, outbox, seating = snapshot.seating }) {
  const table = { rules: snapshot.rules, sides: snapshot.sides, seating };
  let { lines: all, last } = snapshot;
  for (const parcel of outbox) {
    // One that follows an earlier line is a second version of a hand, for the server to judge.
    if (parcel.after !== last) continue;
    all = withLine(all, parcel);
    last = parcel.id;
  }
  const final = all.find(({ line }) => line.final) ?? null;
  const lines = all.filter((written) => written !== final);
  const board = score(table, final ? [] : lines);
  const totals = final?.line.final ?? board.totals;
  const outcome = final ? { winners: snapshot.winners, reason: "final" } : board.outcome;
  return { table, lines, final, last, board, totals, outcome };
}

/**
 * How many hands there are up to and including this line.
 * @type {(lines: Written[], index: number) => number}
 */
export const handNumber = (lines, index) =>
  lines.slice(0, index + 1).filter(({ line }) => isHand(line)).length;
