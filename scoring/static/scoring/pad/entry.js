/**
 * Draws the taps that enter a hand: bidder, bid, points, save.
 * @typedef {import("./pad.js").Pad} Pad
 */

import { mayBidMoon, topBid } from "./arithmetic.js";
import { asksAllTricks, awardsOf, countsOf, isByCount, stepOf } from "./draft.js";
import { button, html, inParts } from "./html.js";
import { score } from "./sheet.js";
import * as words from "./wording.js";

const SUIT_NAMES = { S: "Spades", H: "Hearts", C: "Clubs", D: "Diamonds" };
const REFUSALS = {
  points_needed: "Two sides go out, so the order of the points matters.",
  moon_not_allowed: "That puts a side in the hole when it bids the moon, which is not allowed.",
};

/** @type {(label: string, kind: string, buttons: unknown) => unknown} */
const group = (label, kind, buttons) =>
  html`<div class="${kind}" role="group" aria-label="${label}">${buttons}</div>`;

/** @param {Pad} pad */
export function entry(pad) {
  const steps = { bid: bidding, partner: calling, points: scoring };
  const { target } = pad.hand;
  return [
    target && html`<h2 class="correcting">Correcting ${words.lineName(pad.sheet, target)}</h2>`,
    steps[stepOf(pad.sheet.table, pad.hand)](pad),
  ];
}

/** @type {(pad: Pad, question: string) => unknown} */
function title(pad, question) {
  const { table } = pad.sheet;
  if (pad.hand.target) return html`<h2>${question}</h2>`;
  const board = score(table, pad.linesBefore);
  const of = table.rules.hands > board.hands ? ` of ${table.rules.hands}` : "";
  const dealer = words.seatNames(table)[pad.dealer ?? board.dealer];
  return html`<div class="ask">
    <h2><small>Hand ${board.hands + 1}${of}</small> ${question}</h2>
    ${button(html`<small>Dealer</small> <span>${dealer}</span>`, "open", "dealer", { kind: "dealer" })}
  </div>`;
}

/** @param {Pad} pad */
function bidding(pad) {
  const { table } = pad.sheet;
  const { rules, sides } = table;
  const { bidder, bid, target } = pad.hand;
  const total = bidder == null ? 0 : score(table, pad.linesBefore).totals[bidder % sides.length];
  const bids = Array.from({ length: topBid(rules) + 1 }, (_, n) => n).slice(rules.min_bid);
  const moons = rules.moon ? ["moon", ...(rules.moon.double ? ["double_moon"] : [])] : [];
  const players = words
    .seatNames(table)
    .map((name, seat) =>
      button(html`<span>${name}</span>`, "bidder", seat, { pressed: seat === bidder }),
    );
  const amount = (value, kind, disabled) =>
    button(words.capital(words.bidName(table, value)), "bid", value, {
      pressed: value === bid,
      kind,
      disabled,
    });
  const passes = ["redeal", "next_dealer"].includes(rules.all_pass) && !target;
  const hasWords = moons.length > 0 || passes || rules.all_pass === "play";
  const playerRows =
    players.length === 2 ? "one-row" : [2, 4].includes(sides.length) ? "" : "threes";
  return html`${title(pad, "Who bid?")}
    ${group("Who bid", `players ${playerRows}`, players)}
    <h2>How much?</h2>
    ${group("The bid", `numbers ${bids.length > 6 ? "many" : hasWords ? "" : "one-row"}`, [
      bids.map((value) => amount(value, "quiet")),
      moons.map((value) => amount(value, "quiet word", !mayBidMoon(rules, total))),
      passes && button("All passed", "write", { passed: true }, { kind: "quiet word" }),
      rules.all_pass === "play" && button("No bid", "bidder", null, { kind: "quiet word" }),
    ])}`;
}

/** @param {Pad} pad */
function calling(pad) {
  const names = words.seatNames(pad.sheet.table);
  const { bidder } = pad.hand;
  const others = names.map(
    (name, seat) => seat !== bidder && button(html`<span>${name}</span>`, "partner", seat),
  );
  return html`<div class="ask">${theBid(pad)}</div>
    <h2>Who was called as partner?</h2>
    ${group("Partner", "players threes", [others, button("Alone", "partner", bidder)])}`;
}

/** @param {Pad} pad */
function theBid({ sheet, hand }) {
  const said = words.heading(sheet.table, hand);
  return button(html`<u>${said}</u>`, "rebid", null, {
    kind: "said",
    name: `${said}: change`,
  });
}

/** @param {Pad} pad */
function scoring(pad) {
  const { table } = pad.sheet;
  const { hand } = pad;
  const suits = Object.entries(words.SUITS).map(([suit, symbol]) =>
    button(symbol, "trump", suit, {
      kind: `suit ${"HD".includes(suit) ? "red" : ""}`,
      pressed: suit === hand.trump,
      name: SUIT_NAMES[suit],
    }),
  );
  const top =
    table.rules.min_bid === null
      ? title(pad, "Who got what?")
      : html`<div class="ask">${theBid(pad)}${group("Trump, if you want to note it", "trumps", suits)}</div>`;
  const allTricks = hand.all_tricks ?? true;
  return html`${top}
    ${isByCount(table, hand) ? counts(pad) : points(pad)}
    ${
      asksAllTricks(table, hand) &&
      pointRow("All six tricks", [
        button("Yes", "tricks", true, { pressed: allTricks }),
        button("No", "tricks", false, { pressed: !allTricks }),
      ])
    }`;
}

/** @type {(label: string, buttons: unknown, kind?: string) => unknown} */
const pointRow = (label, buttons, kind = "") =>
  group(label, `point ${kind}`, html`<b>${label}</b><div>${buttons}</div>`);

/** @param {Pad} pad */
function points({ sheet: { table }, hand }) {
  const awards = awardsOf(table, hand);
  const camps = words.campNames(table);
  const anyOptional = table.rules.points.some((point) => point.optional);
  return table.rules.points.map(({ key, label, value, optional }) => {
    const give = (name, camp, kind) =>
      button(inParts(name, " & "), "point", [key, camp], {
        pressed: awards[key] === camp,
        kind,
      });
    const nobody = optional
      ? give(key === "game" ? "Tied" : "None", null, "quiet nobody")
      : anyOptional && html`<span class="nobody"></span>`;
    const name = value > 1 ? `${label} (${value})` : label;
    return pointRow(
      name,
      [camps.map((one, camp) => give(one, camp)), nobody],
      camps.length > 2 ? "crowd" : "",
    );
  });
}

/** @param {Pad} pad */
function counts({ sheet: { table }, hand }) {
  const { asked, counts: known } = countsOf(table, hand);
  return asked.map(({ camp, choices }) => {
    const label = `${words.campNames(table)[camp]} took`;
    const buttons = choices.map((n) =>
      button(n, "count", [camp, n], { pressed: n === known[camp] }),
    );
    return html`<h2>${label}</h2>${group(label, `numbers ${choices.length > 6 ? "many" : "one-row"}`, buttons)}`;
  });
}

/**
 * Undo, and beside it either Save or what was last done.
 * @param {Pad} pad
 */
export function foot(pad) {
  const { table, steps, final } = pad.sheet;
  const disabled = !(pad.draft || final || steps.length);
  const undo = button(pad.hand.target ? "Cancel" : "Undo", "undo", null, { disabled });
  const saving = pad.isEntering && stepOf(table, pad.hand) === "points";
  return [undo, saving ? save(pad) : news(pad)];
}

/** @param {Pad} pad */
function save(pad) {
  const { table, lines, board: now } = pad.sheet;
  const { board, refusal } = pad.preview();
  if (refusal === "points_needed" && isByCount(table, pad.hand)) {
    return button(html`<b>Say who got each point</b> ${REFUSALS[refusal]}`, "method", null, {
      kind: "save",
    });
  }
  if (!board) {
    const why = REFUSALS[refusal] ?? "Tap the points first";
    return button(html`<b>Save</b> ${why}`, "save", false, { kind: "save", disabled: true });
  }
  const row = board.rows[pad.linesBefore.length];
  const lost = now.rows.length > board.rows.length ? lines.length - board.rows.length : 0;
  const ending = board.outcome ? `. ${words.whoWon(table, board.outcome.winners)}` : "";
  const sooner = lost
    ? `at hand ${board.hands}, so ${words.counted(lost, "later line")} will not count`
    : "";
  const result = (row && words.resultOf(table, row)) || "No change";
  const kind = row?.made === false ? "save is-set" : "save";
  return button(html`<b>Save</b> ${inParts(result + ending, ". ")}${sooner}`, "save", false, {
    kind,
  });
}

/** @param {Pad} pad */
function news({ news: latest, sheet: { table, board, lines } }) {
  const row = board.rows[lines.length - 1];
  const text =
    latest?.text ?? (row && `${words.heading(table, row.line)}. ${words.resultOf(table, row)}`);
  return html`<p role="status">${text ?? ""}</p>${latest?.redo && button(latest.verb, "redo")}`;
}
