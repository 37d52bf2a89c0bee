// @ts-check
/**
 * Undo, and the button that reverses what was last done. Both only add lines to the outbox.
 *
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {import("./pad.js").Pad & {sheet: import("./sheet.js").Sheet}} Pad
 * @typedef {object} News what was last done
 * @property {string} text
 * @property {Line} [redo] the line that reverses it
 * @property {string} [verb] the label of the button that sends that
 * @property {News | null} [earlier] only after Undo: the undo before it, if there was one
 */

import { capital, lineName } from "./wording.js";

const PUT_BACK = "Put it back";

/**
 * The pad's snapshot adds points to a hand that was given as cards, and a line may not have both.
 * @type {(line: Line) => Line}
 */
const sendable = ({ tricks, ...line }) => (line.points ? line : { ...line, tricks });

/**
 * What to say about a line that is about to be written.
 * @type {(sheet: import("./sheet.js").Sheet, line: Line) => News | null}
 */
export function newsOf(sheet, { undo, correct, back }) {
  const id = undo ?? correct;
  if (!id) return null;
  const old = sheet.lines.find((written) => written.id === id);
  if (correct && !old) {
    return { text: "The line is back on the sheet.", redo: { undo: id }, verb: "Remove it" };
  }
  const name = lineName(sheet, id);
  const redo = old && { correct: id, line: sendable(old.line) };
  if (undo) return { text: `${capital(name)} is off the sheet.`, redo, verb: PUT_BACK };
  if (back) return { text: `The correction of ${name} is undone.`, redo, verb: PUT_BACK };
  return { text: `${capital(name)} is corrected.`, redo, verb: "Change back" };
}

/**
 * Reverses the last thing done to the sheet, by any phone.
 * @param {Pad} pad
 */
export async function undo(pad) {
  const { final, steps } = pad.sheet;
  const { id, before } = final ? { id: final.id, before: null } : steps[steps.length - 1];
  const earlier = pad.news?.earlier === undefined ? null : pad.news;
  const change = before ? { correct: id, line: sendable(before) } : { undo: id };
  await pad.write([{ ...change, back: true }]);
  // So that several undos in a row can all be put back.
  if (pad.news) pad.news.earlier = earlier;
}

/**
 * Reverses what the news tells of.
 * @param {Pad} pad
 */
export async function redo(pad) {
  const { redo: line, earlier = null } = /** @type {Required<News>} */ (pad.news);
  const { lines, places, outcome } = pad.sheet;
  const place = (/** @type {string} */ id) => places.indexOf(pad.idOnSheet(id));
  const wasLast = line.correct && lines.every(({ id }) => place(id) < place(line.correct));
  // The last hand goes back as a new one, which the server compares with other phones' hands.
  // With more to put back after it, it has to keep its place.
  await pad.write([wasLast && !outcome && !earlier ? line.line : line]);
  pad.news = earlier;
}
