/**
 * The sheet as this phone knows it: the server's lines, and then the outbox's.
 *
 * @typedef {import("./arithmetic.js").Board} Board
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {{id: string, line: Line}} Written
 * @typedef {{id: string, before: Line | null}} Step a change to a line, and what that said before
 * @typedef {object} Sheet
 * @property {import("./arithmetic.js").Table} table
 * @property {Written[]} lines those after `board.rows` no longer count
 * @property {Written | null} final a typed score, which stands in for the lines
 * @property {string | null} last the id that the next line follows
 * @property {string[]} places every line that has been on the sheet, in order
 * @property {Record<string, string>} versions for each, the line that last wrote or removed it
 * @property {Step[]} steps what Undo would reverse, the latest last
 * @property {Board} board
 * @property {number[]} totals
 * @property {import("./arithmetic.js").Outcome | null} outcome
 */

import { isHand, play, Refusal, start } from "./arithmetic.js";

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

/**
 * The lines after one more is sent. A correction of a line that is off the sheet puts it back.
 * @type {(lines: Written[], sent: Written, places?: string[]) => Written[]}
 */
export function withLine(lines, { id, line }, places = lines.map((old) => old.id)) {
  const target = line.undo ?? line.correct;
  if (!target) return [...lines, { id, line }];
  const others = lines.filter((old) => old.id !== target);
  if (line.undo || !places.includes(target)) return others;
  const at = others.filter((old) => places.indexOf(old.id) < places.indexOf(target)).length;
  return [...others.slice(0, at), { id: target, line: line.line }, ...others.slice(at)];
}

/**
 * A line as text that is the same whether the phone or the server wrote its JSON.
 * @param {unknown} line
 */
export const canonical = (line) =>
  JSON.stringify(line, (_, value) => {
    if (value?.constructor !== Object) return value;
    const said = Object.entries(value).filter(([, part]) => part || part === 0);
    return Object.fromEntries(said.sort());
  });

/**
 * A hand that was given as cards may come back as its points.
 * @type {(step: Step, line: Line | null) => boolean}
 */
const isAsBefore = ({ before }, line) =>
  canonical(before) === canonical(line) || Boolean(before?.tricks && line);

/** @type {(log: Written[]) => Pick<Sheet, "places" | "versions" | "steps">} */
function historyOf(log) {
  const [says, places, versions, steps] = [new Map(), [], {}, []];
  for (const { id, line } of log) {
    const target = line.undo ?? line.correct ?? id;
    if (line.final || (target !== id && !says.has(target) && !line.before)) continue;
    if (line.before) places.splice(places.indexOf(line.before), 0, target);
    else if (!says.has(target)) places.push(target);
    const [before, after] = [says.get(target) ?? null, line.undo ? null : (line.line ?? line)];
    const latest = steps[steps.length - 1];
    const goesBack = line.back || (line.undo && !line.was); // A plain form's Undo has no marks.
    if (goesBack && latest?.id === target && isAsBefore(latest, after)) steps.pop();
    else if (canonical(before) !== canonical(after)) steps.push({ id: target, before });
    says.set(target, after);
    versions[target] = id;
  }
  return { places, versions, steps };
}

/**
 * Stops before an illegal line, so that a sheet can always be shown.
 * @type {typeof score}
 */
function scoreWhatCounts(table, lines) {
  try {
    return score(table, lines);
  } catch (error) {
    if (error instanceof Refusal) return scoreWhatCounts(table, lines.slice(0, -1));
    throw error;
  }
}

/** @type {(game: import("./store.js").StoredGame) => Sheet} */
export function sheetOf({ snapshot, outbox, seating = snapshot.seating }) {
  const table = { rules: snapshot.rules, sides: snapshot.sides, seating };
  let { last } = snapshot;
  const own = [];
  for (const queued of outbox) {
    // One that follows an earlier line is a second version of a hand, for the server to judge.
    if (queued.after !== last) continue;
    own.push(queued);
    last = queued.id;
  }
  const history = historyOf([...(snapshot.log?.length ? snapshot.log : snapshot.lines), ...own]);
  // A snapshot stored by release 1.0.0 does not say which lines had been corrected.
  if (!snapshot.log) history.versions = {};
  const all = own.reduce((lines, sent) => withLine(lines, sent, history.places), snapshot.lines);
  const final = all.find(({ line }) => line.final) ?? null;
  const lines = all.filter((written) => written !== final);
  const board = scoreWhatCounts(table, final ? [] : lines);
  const reason = final?.line.final.length ? "final" : "no_score";
  const totals = reason === "final" ? final.line.final : board.totals;
  const outcome = final ? { winners: snapshot.winners, reason } : board.outcome;
  return { table, lines, final, last, board, totals, outcome, ...history };
}

/**
 * How many hands there are up to and including this line.
 * @type {(lines: Written[], index: number) => number}
 */
export const handNumber = (lines, index) =>
  lines.slice(0, index + 1).filter(({ line }) => isHand(line)).length;
