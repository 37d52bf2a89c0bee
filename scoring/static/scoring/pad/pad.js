/**
 * One game on this phone: what is stored, what is being tapped in, and how they change.
 *
 * @typedef {import("./arithmetic.js").Board} Board
 * @typedef {import("./arithmetic.js").Line} Line
 */

import { isHand, Refusal } from "./arithmetic.js";
import { begin, lineOf, rebased } from "./draft.js";
import { canonical, score, sheetOf, withLine } from "./sheet.js";
import { newId, read, update } from "./store.js";
import { accessIn, putAside } from "./sync.js";
import { newsOf } from "./undoing.js";
import { heading, resultOf } from "./wording.js";

/** No hand is played this quickly, so one entered this soon after another may be the same. */
const DUPLICATE_MS = 90_000;

export class Pad {
  /** @param {string} id the game's */
  constructor(id) {
    this.id = id;
    /** @type {import("./store.js").StoredGame | null} */
    this.game = null;
    /** @type {import("./sheet.js").Sheet | null} */
    this.sheet = null;
    /** @type {"connecting" | "online" | "offline" | "gone"} */
    this.signal = "connecting";
    /** @type {import("./undoing.js").News | null} */
    this.news = null;
    /** @type {Record<string, any> | null} the open dialog: its `kind`, and what is tapped in it */
    this.dialog = null;
    this.problem = "";
    /** @type {import("./store.js").StoredGame[]} other games, with refused lines */
    this.refusedGames = [];

    const before = JSON.parse(sessionStorage.getItem(id) ?? "{}");
    /** @type {import("./draft.js").Draft | null} */
    this.draft = before.draft ?? null;
    /** @type {boolean} whether the table has heard time called, and is finishing its hand */
    this.timeHeard = before.timeHeard ?? false;
  }

  /** Lets a half-entered hand survive a reload, or a visit to the referee. */
  remember() {
    const { draft, timeHeard } = this;
    sessionStorage.setItem(this.id, JSON.stringify({ draft, timeHeard }));
  }

  get snapshot() {
    return this.game.snapshot;
  }

  get mayScore() {
    return ["score", "manage"].includes(accessIn(this.snapshot));
  }

  get isEntering() {
    return this.mayScore && Boolean(this.draft || !this.sheet.outcome);
  }

  /** Whether time has been called and is not on the sheet yet. */
  get timeIsUp() {
    const { outcome, board } = this.sheet;
    return (this.timeHeard || this.snapshot.occasion.time_called) && !outcome && !board.time;
  }

  /** @returns {number | undefined} who really deals the next hand, if a scorer has said */
  get dealer() {
    const { lines, table } = this.sheet;
    const change = this.game.dealerChange ?? this.snapshot.dealer_change;
    const since = change && lines.length >= change.lines && lines.slice(change.lines);
    if (!since || since.some(({ line }) => isHand(line))) return undefined;
    const { rules, seating } = table;
    const passes = since.filter(({ line }) => line.passed && rules.all_pass === "next_dealer");
    return seating[(seating.indexOf(change.seat) + passes.length) % seating.length];
  }

  /** The draft, or the empty one that the first tap would begin. */
  get hand() {
    return this.draft ?? begin(this.sheet);
  }

  /** The lines before the one being entered. */
  get linesBefore() {
    const { target, seen } = this.hand;
    return this.sheet.lines.slice(0, target ? seen.indexOf(target) : seen.length);
  }

  /** Whether another phone has entered the hand that is being tapped in here. */
  get isOvertaken() {
    return this.hand.after !== this.sheet.last;
  }

  /**
   * What saving the draft would send, and what would come of it.
   * @returns {{line?: Line, sent?: Line, board?: Board, refusal?: string}}
   */
  preview() {
    const { table, lines } = this.sheet;
    const { target, dealer = target ? undefined : this.dealer } = this.hand;
    const line = lineOf(table, { ...this.hand, dealer });
    if (!line) return {};
    const sent = target ? { correct: target, line } : line;
    try {
      const board = score(table, withLine(target ? lines : this.linesBefore, { line: sent }));
      return { line, sent, board };
    } catch (error) {
      if (error instanceof Refusal) return { refusal: error.message };
      throw error;
    }
  }

  /**
   * The hand from another phone that this one may be too, unless the server will compare them.
   * @param {Line} line
   * @returns {import("./sheet.js").Written | undefined}
   */
  possibleDuplicateOf({ bidder, bid }) {
    if (this.hand.target || this.isOvertaken) return undefined;
    const { lines, table } = this.sheet;
    const arrived = (this.game.arrivals ?? [])
      .map(({ id, at }) => ({ ...lines.find((written) => written.id === id), at }))
      .filter(({ line }) => line);
    const side = (seat = 0) => seat % table.sides.length;
    const alike = ({ line }) => line.bid === bid && side(line.bidder) === side(bidder);
    const recent = arrived.filter(({ at }) => Date.now() - at < DUPLICATE_MS);
    return recent.filter(alike).pop() ?? arrived.slice(-1).find(alike) ?? recent.pop();
  }

  /** The penalties of this deal and the last, which a second scorer may be about to repeat. */
  get recentPenalties() {
    const { lines } = this.sheet;
    const handsAfter = (index) => lines.slice(index).filter(({ line }) => isHand(line)).length;
    return lines.filter(({ line }, index) => line.adjust && handsAfter(index) <= 1);
  }

  /**
   * Notes that the scorer has agreed with a hand from another phone, and so with those before it.
   * @param {string} id
   */
  async agreeWith(id) {
    const agree = (game) =>
      game.arrivals?.splice(0, game.arrivals.findIndex((one) => one.id === id) + 1);
    this.show(await update(this.id, agree));
  }

  /** Takes in what the store has now, which the server or another tab may have changed. */
  async reload() {
    const before = this.sheet;
    this.show(await read(this.id));
    const said = ({ lines }) => canonical(lines.map(({ line }) => line));
    if (!before || said(before) === said(this.sheet)) return;
    const { table, lines, board, steps } = this.sheet;
    if (lines.length > before.lines.length && lines.length === board.rows.length) {
      // The text stands beside Undo, and the line that Undo removes is not always the last.
      const step = steps[steps.length - 1];
      const added = lines.findIndex(({ id }) => id === step?.id && !step.before);
      const row = board.rows[added < 0 ? lines.length - 1 : added];
      const text = `From another phone: ${heading(table, row.line)}. ${resultOf(table, row)}`;
      this.news = { text };
    } else {
      this.news =
        `${before.totals}` === `${this.sheet.totals}` ? null : { text: "The sheet has changed." };
    }
  }

  /**
   * Stores lines on the phone, and only then shows them. Throws a `Refusal` if one is illegal.
   * @param {Line[]} written
   * @param {string | null} [after]
   */
  async write(written, after = this.sheet.last) {
    const lines = written.map((line) => this.addressed(line));
    const ids = lines.map(() => newId());
    const queued = lines.map((line, n) => ({ id: ids[n], after: n ? ids[n - 1] : after, line }));
    const news = newsOf(this.sheet, lines[0]);
    const sheet = sheetOf({ ...this.game, outbox: [...this.game.outbox, ...queued] });
    if (!sheet.final) score(sheet.table, sheet.lines);
    const isNewHand = !(lines[0].undo || lines[0].correct) && isHand(lines[0]);
    const game = await update(this.id, (kept) => {
      kept.outbox.push(...queued);
      if (isNewHand) kept.arrivals = [];
    });
    Object.assign(this, { news, dialog: null });
    this.show(game);
  }

  /**
   * An undo or a correction names the version that the scorer saw, so that it overwrites no other.
   * @param {Line} line
   */
  addressed(line) {
    const kind = ["undo", "correct"].find((key) => line[key]);
    if (!kind) return line;
    const id = this.idOnSheet(line[kind]);
    const open = [this.draft, this.dialog].find((one) => one?.target === id);
    const isOff = kind === "correct" && !this.sheet.lines.some((written) => written.id === id);
    // Putting a line back needs a version. A snapshot from release 1.0.0 has none to give.
    const was = open?.was ?? this.sheet.versions[id] ?? (isOff ? this.sheet.last : undefined);
    return { ...line, [kind]: id, was };
  }

  /**
   * A hand that two phones entered goes by the id that reached the server first.
   * @param {string} id
   */
  idOnSheet(id) {
    return this.sheet.places.includes(id) ? id : (this.snapshot.same_as?.[id] ?? id);
  }

  /**
   * @param {number[]} seating
   * @param {number} seat who deals now
   */
  async seat(seating, seat) {
    const dealerChange = { seat, lines: this.sheet.lines.length };
    this.show(await update(this.id, (game) => Object.assign(game, { seating, dealerChange })));
  }

  /** Takes the lines that cannot be sent out of the queue. They stay on the phone. */
  async setUnsentAside() {
    const setAside = (game) => {
      for (const { id, sent } of game.outbox) if (!sent) putAside(game, id, game.refused);
      Object.assign(game, { refused: "", etag: "" });
    };
    this.show(await update(this.id, setAside));
  }

  /** @param {boolean} again whether to queue the lines that were set aside, or to delete them */
  async emptyAside(again) {
    const empty = (game) => {
      if (again) game.outbox.push(...(game.aside ?? []).map(({ why, ...queued }) => queued));
      game.aside = [];
    };
    this.show(await update(this.id, empty));
  }

  /** @param {import("./store.js").StoredGame} game */
  show(game) {
    this.game = game;
    this.sheet = game.snapshot && sheetOf(game);
    if (this.sheet && this.draft?.target) this.draft.target = this.idOnSheet(this.draft.target);
    this.draft &&= this.sheet && rebased(this.draft, this.sheet);
    const { kind, target } = this.dialog ?? {};
    const isGone = target && !this.sheet.lines.some(({ id }) => id === this.idOnSheet(target));
    if (isGone || (kind === "sameHand" && !this.draft)) this.dialog = null;
    else if (target) this.dialog.target = this.idOnSheet(target);
  }
}
