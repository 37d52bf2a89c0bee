/**
 * What each button does. A button names its action in `data-do`.
 *
 * @typedef {import("./pad.js").Pad} Pad
 * @typedef {Record<string, (pad: Pad, value: any) => unknown>} Actions
 */

import { highest, isHand, mayBidMoon } from "./arithmetic.js";
import { gameCounts } from "./dialogs.js";
import { countsOf, filledFrom, isByCount } from "./draft.js";
import { placeRuling } from "./ruling.js";
import { score } from "./sheet.js";
import { rematch } from "./starting.js";
import { post } from "./sync.js";
import { redo, undo } from "./undoing.js";

/** @type {(pad: Pad, changes: Partial<import("./draft.js").Draft>) => void} */
function tap(pad, changes) {
  pad.draft = { ...pad.hand, ...changes };
}

/** @type {Actions} */
const entering = {
  bidder(pad, bidder) {
    const { table } = pad.sheet;
    const { bid, bidder: before } = pad.hand;
    const total = score(table, pad.linesBefore).totals[bidder % table.sides.length];
    const stands = bidder !== null && (typeof bid !== "string" || mayBidMoon(table.rules, total));
    const partner = bidder === before ? pad.hand.partner : undefined;
    tap(pad, { bidder, partner, bid: stands ? bid : undefined, rebidding: false });
  },
  bid: (pad, bid) => tap(pad, { bid, bidder: pad.hand.bidder ?? undefined, rebidding: false }),
  partner: (pad, partner) => tap(pad, { partner }),
  rebid(pad) {
    if (pad.isOvertaken) pad.draft = null;
    else tap(pad, { rebidding: true, partner: undefined });
  },
  trump: (pad, suit) => tap(pad, { trump: suit === pad.hand.trump ? undefined : suit }),
  point: (pad, [key, camp]) => tap(pad, { points: { ...pad.hand.points, [key]: camp } }),
  count(pad, [camp, count]) {
    const order = countsOf(pad.sheet.table, pad.hand).asked.map((asked) => asked.camp);
    const earlier = order.slice(0, order.indexOf(camp)).map((one) => [one, pad.hand.counts[one]]);
    tap(pad, { counts: { ...Object.fromEntries(earlier), [camp]: count } });
  },
  tricks: (pad, all_tricks) => tap(pad, { all_tricks }),
  method: (pad) => tap(pad, { byCount: !isByCount(pad.sheet.table, pad.hand) }),
  clear: (pad) => Object.assign(pad, { draft: null, dialog: null }),
  async agree(pad) {
    const theirs = pad.game.arrivals?.slice(-1)[0];
    entering.clear(pad);
    if (theirs) await pad.agreeWith(theirs.id);
  },

  async save(pad, isNew) {
    const { line, sent, board } = pad.preview();
    if (!line) return;
    const theirs = !isNew && pad.possibleDuplicateOf(line);
    if (theirs) {
      pad.dialog = { kind: "sameHand", target: theirs.id };
      return;
    }
    const { target, after } = pad.hand;
    const time = pad.timeIsUp && !target && !board.outcome ? [{ time: true }] : [];
    await pad.write([sent, ...time], after);
    pad.draft = null;
    scrollTo(0, 0);
    if (!target) pad.timeHeard = false;
  },
  /** The draft is a hand that another phone has entered, and may replace that version of it. */
  async sameHand(pad, useMine) {
    const { target } = pad.dialog;
    const { dealer } = pad.sheet.lines.find(({ id }) => id === target).line;
    if (useMine) await pad.write([{ correct: target, line: { ...pad.preview().line, dealer } }]);
    entering.clear(pad);
    await pad.agreeWith(target);
    scrollTo(0, 0);
  },
};

/** @type {Actions} */
const writing = {
  async write(pad, line) {
    await pad.write([line]);
    pad.draft = null;
    if (line.time) pad.timeHeard = false;
  },
  redo,
  rematch,
  async undo(pad) {
    if (pad.draft) pad.draft = null;
    else await undo(pad);
  },
  correct(pad, id) {
    const { line } = pad.sheet.lines.find((written) => written.id === id);
    const opened = { target: id, was: pad.sheet.versions[id] };
    if (isHand(line)) pad.draft = filledFrom(pad.sheet, line, id);
    else pad.dialog = { ...line, ...opened, kind: line.adjust ? "penalty" : "remove" };
    scrollTo(0, 0);
  },
  async settle(pad, choice) {
    const { id, through, seen } = pad.snapshot.clash;
    const answer = await post(pad.id, "settle", { id, through, seen, choice });
    pad.problem = answer ? (answer.error?.message ?? "") : "That needs a signal. Try again soon.";
  },
  setAside: (pad) => pad.setUnsentAside(),
  sendAgain: (pad) => pad.emptyAside(true),
  async discard(pad) {
    await pad.emptyAside(false);
    pad.dialog = null;
  },
};

/** @type {Actions} */
const inDialogs = {
  open: (pad, kind) => Object.assign(pad, { dialog: { kind } }),
  close: (pad) => Object.assign(pad, { dialog: null }),
  fill: (pad, fields) => Object.assign(pad.dialog, fields),
  hearTime: (pad, timeHeard) => Object.assign(pad, { timeHeard, dialog: null }),
  async penalise(pad, isNew) {
    const { target, adjust, note = "" } = pad.dialog;
    if (!(target || isNew) && pad.recentPenalties.length) {
      pad.dialog.kind = "samePenalty";
      return;
    }
    await pad.write([target ? { correct: target, line: { adjust, note } } : { adjust, note }]);
  },
  async deal(pad, seat) {
    const { lines, table } = pad.sheet;
    // The order begins with the first dealer, who is settled once there is a line.
    const at = lines.length ? 0 : table.seating.indexOf(seat);
    pad.dialog = null;
    await pad.seat([...table.seating.slice(at), ...table.seating.slice(0, at)], seat);
  },
  async sit(pad, seat) {
    const order = [...(pad.dialog.order ?? []), seat];
    const left = pad.sheet.table.seating.filter((other) => !order.includes(other));
    pad.dialog = left.length > 1 ? { kind: "seats", order } : null;
    if (!pad.dialog) await pad.seat([...order, ...left], order[0]);
  },
  placeRuling: (pad, target) => placeRuling(pad, pad.dialog.line, target ?? undefined),
  awardGame(pad) {
    const counts = gameCounts(pad);
    const [best, tied] = highest(counts, [...counts.keys()]);
    entering.point(pad, ["game", tied === undefined ? best : null]);
    pad.dialog = null;
  },
};

export const ACTIONS = { ...entering, ...writing, ...inDialogs };
