/**
 * One game on this phone: what is stored, what is being tapped in, and how they change.
 *
 * @typedef {import("./arithmetic.js").Board} Board
 * @typedef {import("./arithmetic.js").Line} Line
 * @typedef {{text: string, redo?: Line, verb?: string, earlier?: News | null}} News what was last
 *   done, and the line that reverses it
 */

import { isHand, Refusal } from "./arithmetic.js";
import { begin, carried, lineOf } from "./draft.js";
import { score, sheetOf, withLine } from "./sheet.js";
import { newId, read, update } from "./store.js";
import { capital, heading, lineName, resultOf } from "./wording.js";

export class Pad {
  /** @param {string} id the game's */
  constructor(id) {
    this.id = id;
    /** @type {import("./store.js").Kept | null} */
    this.game = null;
    /** @type {import("./sheet.js").Sheet | null} */
    this.sheet = null;
    /** @type {"connecting" | "online" | "offline" | "gone"} */
    this.signal = "connecting";
    /** @type {News | null} */
    this.news = null;
    /** @type {{id: string, at: number} | null} the newest hand, if another phone entered it */
    this.arrival = null;
    /** @type {Record<string, any> | null} the open dialog: its `kind`, and what is tapped in it */
    this.dialog = null;
    this.problem = "";
    /** @type {import("./store.js").Kept[]} other games, with lines that the server has refused */
    this.stranded = [];

    const before = JSON.parse(sessionStorage.getItem(id) ?? "{}");
    /** @type {import("./draft.js").Draft | null} */
    this.draft = before.draft ?? null;
    /** @type {number | undefined} who really deals the next hand */
    this.dealer = before.dealer;
    /** @type {boolean} whether the table has heard time called, and is finishing its hand */
    this.timeHeard = before.timeHeard ?? false;
  }

  /** Lets a half-entered hand survive a reload, or a visit to the referee. */
  remember() {
    const { draft, dealer, timeHeard } = this;
    sessionStorage.setItem(this.id, JSON.stringify({ draft, dealer, timeHeard }));
  }

  get snapshot() {
    return this.game.snapshot;
  }

  get mayScore() {
    return ["score", "manage"].includes(this.snapshot.access);
  }

  get isEntering() {
    return this.mayScore && Boolean(this.draft || !this.sheet.outcome);
  }

  /** Whether time has been called and is not on the sheet yet. */
  get timeIsUp() {
    const { outcome, board } = this.sheet;
    return (this.timeHeard || this.snapshot.occasion.time_called) && !outcome && !board.time;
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

  /** Takes in what the store has now, which the server or another tab may have changed. */
  async reload() {
    const before = this.sheet;
    this.show(await read(this.id));
    if (!before || JSON.stringify(before.lines) === JSON.stringify(this.sheet.lines)) return;
    const { table, lines, board } = this.sheet;
    if (lines.length > before.lines.length && lines.length === board.rows.length) {
      const { id, line } = lines[lines.length - 1];
      const result = resultOf(table, board.rows[lines.length - 1]);
      this.arrival = isHand(line) ? { id, at: Date.now() } : null;
      this.news = { text: `From another phone: ${heading(table, line)}. ${result}` };
      this.dealer = undefined;
    } else if (`${before.totals}` !== `${this.sheet.totals}`) {
      this.news = { text: "The sheet has changed." };
    }
  }

  /**
   * Stores lines on the phone, and only then shows them. Throws a `Refusal` if one is illegal.
   * @param {Line[]} lines
   * @param {string | null} [after]
   */
  async write(lines, after = this.sheet.last) {
    const ids = lines.map(newId);
    const parcels = lines.map((line, n) => ({ id: ids[n], after: n ? ids[n - 1] : after, line }));
    const news = this.newsOf(lines[0]);
    sheetOf({ ...this.game, outbox: [...this.game.outbox, ...parcels] });
    const game = await update(this.id, ({ outbox }) => outbox.push(...parcels));
    Object.assign(this, { news, dialog: null, arrival: null });
    this.show(game);
  }

  /** @param {number[]} seating */
  async seat(seating) {
    this.show(await update(this.id, (game) => Object.assign(game, { seating })));
  }

  /** Gives up on the lines that the server will not take. */
  async discardUnsent() {
    const emptied = { outbox: [], refused: "", etag: "" };
    this.show(await update(this.id, (game) => Object.assign(game, emptied)));
  }

  /** @param {import("./store.js").Kept} game */
  show(game) {
    this.game = game;
    this.sheet = game.snapshot && sheetOf(game);
    this.draft &&= this.sheet && carried(this.draft, this.sheet);
  }

  /**
   * @param {Line} line one that is about to be written
   * @returns {News | null}
   */
  newsOf({ undo, correct }) {
    const id = undo ?? correct;
    if (!id) return null;
    const { lines } = this.sheet;
    const old = lines.find((written) => written.id === id);
    const name = capital(lineName(this.sheet, id));
    const { tricks, ...line } = old?.line ?? {};
    if (correct)
      return { text: `${name} is corrected.`, redo: { correct, line }, verb: "Change back" };
    const wasLast = old && old === lines[lines.length - 1];
    return {
      text: `${name} is off the sheet.`,
      redo: wasLast ? line : undefined,
      verb: "Put it back",
      // So that a double tap on Undo, which takes off two hands, loses neither.
      earlier: this.news?.redo && !this.news.redo.correct ? this.news : null,
    };
  }
}
