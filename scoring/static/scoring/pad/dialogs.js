/**
 * Draws the pad's dialogs. Each gives its title and its body.
 *
 * @typedef {import("./pad.js").Pad} Pad
 * @typedef {(pad: Pad) => [string, unknown]} Dialog
 */

import { highest, sum, takenIn } from "./arithmetic.js";
import { isInstalled } from "./device.js";
import { isByCount } from "./draft.js";
import { button, html } from "./html.js";
import { handsRuledOn } from "./ruling.js";
import * as words from "./wording.js";

const GAME_CARDS = [
  ["10", 10],
  ["A", 4],
  ["K", 3],
  ["Q", 2],
  ["J", 1],
];
const PENALTIES = ["Renege", "Misdeal", "Out of turn"];

/** @type {(...items: unknown[]) => unknown} */
const stack = (...items) => html`<div class="stack">${items}</div>`;

/** @type {(label: string, url: string) => unknown} */
const link = (label, url) => html`<a class="button quiet" href="${url}">${label}</a>`;

/** @type {Dialog} */
function menu({ id, snapshot, sheet, mayScore, signal }) {
  const playing = mayScore && !sheet.outcome;
  const here = playing && [
    button("Penalty", "open", "penalty"),
    button("Time is called", "open", "time"),
    button("Dealer and seats", "open", "dealer"),
  ];
  const elsewhere = [
    mayScore && link("Type the final score", `/g/${id}/form/?kind=final&pad`),
    mayScore && !snapshot.hosted && link("Names and other phones", `/g/${id}/share/`),
    link("Ask the referee", `/referee/game/${id}/`),
    link("Live page and history", `/g/${id}/`),
    snapshot.occasion.links.map(({ label, url }) => link(label, url)),
    link("Help", "/help/scoring/#entering-a-hand"),
    link("Home", "/"),
  ];
  const noSignal = [
    isInstalled() && [link("Rules of Pitch", "/rules/"), link("Home", "/")],
    html`<p>The referee, the history, help and typed scores need a signal.</p>`,
  ];
  return ["More", stack(here, signal === "offline" ? noSignal : elsewhere)];
}

/** @type {Dialog} */
function rules({ id, snapshot, signal }) {
  const sections = snapshot.house_rules.map(
    ({ title, text }) => html`<h3>${title}</h3><p>${text}</p>`,
  );
  const whole = signal !== "offline" && stack(link("The whole sheet", `/rules/game/${id}/`));
  return [snapshot.rules_name, [sections, whole]];
}

/** @type {Dialog} */
function penalty({ dialog: fields, sheet: { table } }) {
  const { adjust = table.sides.map(() => 0), note, target } = fields;
  const steppers = words.sideNames(table).map((name, side) => {
    const step = (by) => ({ adjust: adjust.map((n, other) => (other === side ? n + by : n)) });
    const nudge = (by, label) =>
      button(label, "fill", step(by), { name: `${name}: one ${by < 0 ? "less" : "more"}` });
    return html`<div class="stepper" data-repeats><b>${name}</b>
      ${nudge(-1, "−")}<output>${words.signed(adjust[side])}</output>${nudge(1, "+")}</div>`;
  });
  const reasons = PENALTIES.map((reason) =>
    button(reason, "fill", { note: reason === note ? "" : reason }, { pressed: reason === note }),
  );
  const save = button("Save the penalty", "penalise", null, {
    kind: "",
    disabled: !adjust.some(Boolean),
  });
  const remove = target && button("Remove it", "write", { undo: target }, { kind: "danger" });
  return ["Penalty", [steppers, html`<div class="tools">${reasons}</div>`, stack(save, remove)]];
}

/** @type {Dialog} */
const samePenalty = ({ dialog: mine, recentPenalties, sheet: { table } }) => [
  "Is this penalty already on the sheet?",
  [
    html`<h3>On the sheet</h3>`,
    recentPenalties.map(({ line }) => html`<p>${words.describe(table, line)}</p>`),
    html`<h3>Yours</h3><p>${words.describe(table, mine)}</p>`,
    stack(
      button("It is the same penalty", "close", null, { kind: "" }),
      button("It is another penalty", "penalise", true),
    ),
  ],
];

/** @type {Dialog} */
const time = ({ timeHeard }) => [
  "Time is called",
  stack(
    timeHeard
      ? button("Time was not called after all", "hearTime", false)
      : button("Finish the hand in progress first", "hearTime", true, { kind: "" }),
    button("End the game now", "write", { time: true }),
  ),
];

/** @type {Dialog} */
function dealer({ sheet: { table, lines } }) {
  const names = words.seatNames(table);
  const players = table.seating.map((seat) =>
    button(html`<span>${names[seat]}</span>`, "deal", seat),
  );
  const order = names.length > 2 && [
    html`<p>The deal passes from ${table.seating.map((seat) => names[seat]).join(" to ")}.</p>`,
    stack(button("We sit in another order", "open", "seats")),
  ];
  const title = lines.length ? "Who deals this hand?" : "Who deals first?";
  return [title, [html`<div class="players">${players}</div>`, order]];
}

/** @type {Dialog} */
function seats({ dialog: { order = [] }, sheet: { table } }) {
  const names = words.seatNames(table);
  const players = names.map((name, seat) =>
    button(html`<span>${name}</span>`, "sit", seat, { disabled: order.includes(seat) }),
  );
  const title = order.length
    ? `Who is on ${names[order[order.length - 1]]}’s left?`
    : "Who deals now?";
  return [title, html`<div class="players">${players}</div>`];
}

/**
 * What the cards tapped into the Game counter come to for each side.
 * @param {Pad} pad
 */
export const gameCounts = ({ dialog: { cards = [] }, sheet: { table } }) =>
  words
    .campNames(table)
    .map((_, camp) => sum(cards.map(([who, value]) => (who === camp ? value : 0))));

/** @type {Dialog} */
function counter(pad) {
  const { table } = pad.sheet;
  const { cards = [] } = pad.dialog;
  const counts = gameCounts(pad);
  const names = words.campNames(table);
  const piles = names.map((name, camp) => {
    const card = ([face, value]) => {
      const all = cards.filter((tapped) => tapped[1] === value);
      const held = all.filter(([who]) => who === camp).length;
      const label = html`${face}${held > 0 && html`<small>×${held}</small>`}`;
      return button(
        label,
        "fill",
        { cards: [...cards, [camp, value]] },
        { disabled: all.length === 4 },
      );
    };
    return html`<h3>${name}: <output>${counts[camp]}</output></h3>
      <div class="numbers" data-repeats role="group" aria-label="${name}">${GAME_CARDS.map(card)}</div>`;
  });
  const [best, tied] = highest(counts, [...counts.keys()]);
  const result = tied === undefined ? `Game to ${names[best]}` : "Tied, so nobody scores Game";
  const mayTie = table.rules.points.find(({ key }) => key === "game").optional;
  const award = isByCount(table, pad.hand) ? "close" : "awardGame";
  const disabled = !cards.length;
  return [
    "Count for Game",
    [
      html`<p>Tap each ten, ace, king, queen and jack taken.</p>`,
      piles,
      stack(
        button(disabled ? "Nothing counted yet" : result, award, null, {
          kind: "",
          disabled: disabled || (tied !== undefined && !mayTie),
        }),
        button("Take back the last card", "fill", { cards: cards.slice(0, -1) }, { disabled }),
      ),
    ],
  ];
}

/** @type {Dialog} */
function sameHand(pad) {
  const { sheet, dialog: open } = pad;
  const theirs = sheet.lines.find(({ id }) => id === open.target).line;
  const mine = pad.preview().line ?? theirs;
  const version = (title, line) =>
    html`<h3>${title}</h3><p>${words.describe(sheet.table, line)}</p>`;
  const essence = (line) => `${words.heading(sheet.table, line)} ${takenIn(sheet.table, line)}`;
  const isEqual = essence(theirs) === essence(mine);
  const same = isEqual
    ? button("It is the same hand", "sameHand", false, { kind: "" })
    : [
        button("The same hand: keep theirs", "sameHand", false),
        button("The same hand: use mine", "sameHand", true),
      ];
  return [
    "Is this hand already on the sheet?",
    [
      version(`${words.capital(words.lineName(sheet, open.target))}, from another phone`, theirs),
      !isEqual && version("Yours", mine),
      stack(same, button("It is a new hand", "save", true)),
    ],
  ];
}

/** @type {Dialog} */
function ruling({ dialog: { line }, sheet }) {
  const saved = handsRuledOn(sheet, line).map(({ id, line: old }) =>
    button(
      `Correct ${words.lineName(sheet, id)}: ${words.heading(sheet.table, old)}`,
      "placeRuling",
      id,
    ),
  );
  const fresh = !sheet.outcome && button("A new hand, not yet saved", "placeRuling");
  return ["Which hand is the ruling for?", stack(saved, fresh)];
}

/** @type {Dialog} */
const remove = ({ dialog: { target }, sheet }) => [
  `Remove ${words.lineName(sheet, target)}?`,
  stack(button("Remove it", "write", { undo: target }, { kind: "danger" })),
];

/** @type {Dialog} */
const discard = () => [
  "Delete the lines that were set aside?",
  [
    html`<p>They are on this phone and nowhere else. Show them to the organiser first.</p>`,
    stack(button("Delete them from this phone", "discard", null, { kind: "danger" })),
  ],
];

const DIALOGS = {
  menu,
  rules,
  penalty,
  samePenalty,
  time,
  dealer,
  seats,
  counter,
  sameHand,
  ruling,
  remove,
  discard,
};

/** @param {Pad} pad */
export function dialog(pad) {
  const [title, body] = DIALOGS[pad.dialog.kind](pad);
  return html`<div class="ask"><h2 id="dialog-title">${title}</h2>${button("Close", "close")}</div>${body}`;
}
