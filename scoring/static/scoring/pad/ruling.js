// @ts-check
/**
 * Takes the hand that the referee's page sends back in the address, to be checked and saved.
 *
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {import("./sheet.js").Sheet} Sheet
 * @typedef {import("./pad.js").Pad & {sheet: Sheet}} Pad one whose game has loaded
 */

import { isHand } from "./arithmetic.js";
import { filledFrom } from "./draft.js";

/**
 * The saved hands that a ruling may be about, newest first: the last, and any with the same bid.
 * @type {(sheet: Sheet, ruled: Line) => import("./sheet.js").Written[]}
 */
export const handsRuledOn = ({ lines, board }, { bidder, bid }) =>
  lines
    .slice(0, board.rows.length)
    .filter(({ line }) => isHand(line))
    .reverse()
    .filter(({ line }, n) => n === 0 || (line.bidder === bidder && line.bid === bid));

/**
 * Fills in the pad with a ruling, as a new hand or as a correction of `target`.
 * @type {(pad: Pad, line: Line, target?: string) => void}
 */
export function placeRuling(pad, line, target) {
  const { after, seen } = pad.hand;
  const dealer = pad.sheet.lines.find(({ id }) => id === target)?.line.dealer;
  const opened = target && target === pad.hand.target && { was: pad.hand.was };
  pad.draft = { ...filledFrom(pad.sheet, { dealer, ...line }, target), after, seen, ...opened };
  pad.dialog = null;
}

/** @param {Pad} pad */
export function takeRuling(pad) {
  const ruling = new URLSearchParams(location.hash.slice(1)).get("line");
  if (!ruling) return;
  history.replaceState(null, "", location.pathname);
  const { sheet, draft } = pad;
  if (!pad.mayScore || sheet.final) {
    pad.problem = pad.mayScore
      ? "The ruling is not on the sheet, because a final score was typed in. Undo that first."
      : "The ruling is not on the sheet, because this phone cannot change it. Ask the organiser.";
    return;
  }
  const { sides } = sheet.table;
  const seats = sides[0].flatMap((_, place) => sides.map((side) => side[place]));
  /** @type {(key: string, value: any) => unknown} */
  const seated = (key, value) => {
    if (!["bidder", "partner", "dealer"].includes(key)) return value;
    if (!seats.includes(value)) throw new RangeError("The names have changed");
    return seats.indexOf(value);
  };
  try {
    const line = JSON.parse(ruling, seated);
    // A hand that was being tapped in is the one in question. Otherwise it may be a saved one.
    const saved = draft ? [] : handsRuledOn(sheet, line);
    placeRuling(pad, line, draft?.target ?? (sheet.outcome ? saved[0]?.id : undefined));
    pad.preview();
    if (saved.length > (sheet.outcome ? 1 : 0)) {
      Object.assign(pad, { draft: null, dialog: { kind: "ruling", line } });
    }
  } catch {
    pad.draft = draft;
    pad.problem = "The referee’s hand could not be read. Please tap it in.";
  }
}
