/**
 * Draws what surrounds the entry: the bar, the totals, notices, the ending and the paper sheet.
 * @typedef {import("./pad.js").Pad} Pad
 */

import { isHand, timesSet } from "./arithmetic.js";
import { isInstalled } from "./device.js";
import { isByCount, stepOf } from "./draft.js";
import { button, html, inParts } from "./html.js";
import { handNumber, score } from "./sheet.js";
import { accessIn, csrfToken, isOnlyHere, undelivered, unsent } from "./sync.js";
import * as words from "./wording.js";

/** @param {Pad} pad */
export function bar({ snapshot, game, signal }) {
  const waiting = undelivered(game);
  const status = waiting ? `${waiting} unsent` : "All sent";
  const title = html`<b>${snapshot.occasion.place || snapshot.rules_name}</b>
    <u>${snapshot.occasion.place ? snapshot.rules_name : "House"} rules</u>`;
  return html`<h1>${button(title, "open", "rules", { kind: "title" })}</h1>
    <div><b id="clock" role="timer"></b>
      <p id="status" role="status" class="${waiting ? "waiting" : ""}">
      <b>${status}</b> ${signal === "offline" && html`<small>No signal</small>`}</p></div>
    ${button("More", "open", "menu", { kind: "more" })}`;
}

/** @param {Pad} pad */
export function totals({ sheet: { table, board, final, totals: scores, outcome } }) {
  const { target, going_out, lose_on_sets } = table.rules;
  const sets = (side) =>
    lose_on_sets &&
    !final &&
    html`<small class="sets">set ${timesSet(board.rows, side)} of ${lose_on_sets}</small>`;
  const note = (total, side) => {
    if (outcome) return outcome.winners.includes(side) ? "won" : "";
    if (target === null) return "";
    if (total < target) return `needs ${target - total}`;
    return going_out === "bidder_only" ? "needs a bid" : "needs the lead";
  };
  const { reason } = outcome ?? {};
  const shown = (side) => (reason === "no_score" ? "–" : words.figure(scores[side]));
  const sides = words.sideNames(table).map(
    (name, side) => html`<li class="${outcome?.winners.includes(side) ? "won" : ""}">
      <span class="name">${inParts(name, " & ")}</span>
      <b class="total">${shown(side)}</b> <small>${note(scores[side], side)}</small> ${sets(side)}</li>`,
  );
  return html`<ul class="totals">${sides}</ul>`;
}

/** @type {(kind: string, text: unknown, action?: unknown) => unknown} */
const notice = (kind, text, action) =>
  html`<div class="notice ${kind}" role="${kind === "error" ? "alert" : "status"}"><p>${text}</p>${action}</div>`;

/**
 * A button that posts a plain form. It waits for the server to have the whole sheet.
 * @type {(pad: Pad, route: string, buttons: unknown) => unknown}
 */
function posted({ id, snapshot, game, signal }, route, buttons) {
  return html`<form method="post" action="/g/${id}/${route}/">
    <input type="hidden" name="csrfmiddlewaretoken" value="${csrfToken()}">
    <input type="hidden" name="version" value="${snapshot.version}">
    <fieldset ${(signal !== "online" || (game.outbox.length > 0 && !game.refused)) && html`disabled`}>${buttons}</fieldset>
  </form>`;
}

/** @param {Pad} pad */
const onward = (pad) =>
  pad.snapshot.next_step && posted(pad, "next", html`<button>${pad.snapshot.next_step}</button>`);

/** @param {Pad} pad */
export function notices(pad) {
  const { game, snapshot, sheet } = pad;
  return [
    pad.problem && notice("error", pad.problem),
    game.refused && refusal(pad),
    game.aside?.length > 0 && !pad.draft && setAside(pad),
    accessNotice(pad),
    !pad.draft && pad.refusedGames.map(reminder),
    !pad.draft && snapshot.unsettled && unsettled(snapshot.unsettled),
    pad.mayScore && snapshot.clash && clash(snapshot.clash, snapshot.me),
    pad.isOvertaken &&
      notice(
        "warning",
        `${pad.news?.text ?? "Another phone has entered this hand"}. Agree, or save yours.`,
        button("Agree", "agree"),
      ),
    pad.mayScore &&
      pad.timeIsUp &&
      !pad.draft &&
      notice(
        "warning",
        "Time! Finish this hand, if one is dealt.",
        button("End now", "write", { time: true }),
      ),
    sheet.board.time &&
      !sheet.outcome &&
      !pad.draft &&
      notice("warning", "Level at time, so play one more hand."),
  ];
}

/** @param {Pad} pad */
function refusal({ game, signal }) {
  const why =
    signal === "gone"
      ? "The game was deleted, or closed to this phone. The sheet below is safe here, so show it to the organiser."
      : game.refused;
  const stuck = `${words.counted(unsent(game), "line")} on this phone could not be sent.`;
  return notice("error", `${stuck} ${why}`, button("Set them aside", "setAside"));
}

/** @param {Pad} pad */
function setAside({ game: { aside }, sheet: { table } }) {
  const reasons = [...new Set(aside.map(({ why }) => why))].join(" ");
  const lines = aside.map(({ line }) => html`<li>${words.describe(table, line)}</li>`);
  return notice("warning", `Set aside on this phone, and not on the sheet. ${reasons}`, [
    html`<ol class="held">${lines}</ol>`,
    button("Send again", "sendAgain"),
    button("Delete", "open", "discard"),
  ]);
}

/** @param {string} id an earlier game's, with lines that arrived after this phone had left it */
const unsettled = (id) =>
  notice(
    "warning",
    "An earlier game has hands to settle.",
    html`<a class="button quiet" href="/g/${id}/pad/">Show it</a>`,
  );

/** @param {import("./store.js").StoredGame} game another game, with refused lines */
const reminder = (game) =>
  notice(
    "warning",
    `Another game on this phone has ${words.counted(undelivered(game), "unsent line")}.`,
    html`<a class="button quiet" href="/g/${game.id}/pad/">Show it</a>`,
  );

/**
 * Says why this is no longer, or never was, this phone's game to score.
 * @param {Pad} pad
 */
function accessNotice(pad) {
  const { occasion, held, next_step } = pad.snapshot;
  const access = accessIn(pad.snapshot);
  const kept = held ? ` ${words.counted(held, "late line")} will go to the organiser.` : "";
  const late = !pad.mayScore && heldLines(pad.snapshot.clash);
  const next = !pad.sheet.outcome && onward(pad);
  if (pad.signal === "gone") {
    const gone = "This game is no longer open to this phone. Scan the table’s card again.";
    return !pad.game.refused && notice("error", gone);
  }
  if (access === "none") {
    return notice(
      "warning",
      "This phone can only watch. To score, scan the table’s card or open the game’s link.",
    );
  }
  if (occasion.replaced) return notice("warning", `This game was replaced.${kept}`, [late, next]);
  if (access === "late" && (kept || !pad.sheet.outcome)) {
    return notice("warning", `This game is closed.${kept}`, [late, next]);
  }
  return next_step && next && notice("warning", "There is a newer game.", next);
}

/**
 * Held lines are not on the sheet, and a scorer should still see that they were kept.
 * @param {Record<string, any> | null} question as the server put it
 */
function heldLines(question) {
  const lines = question?.versions[question.versions.length - 1].lines;
  return lines && html`<ol class="held">${lines.map((line) => html`<li>${line}</li>`)}</ol>`;
}

/**
 * @param {Record<string, any>} question as the server put it
 * @param {string} me what the server calls this phone
 */
function clash({ title, versions, options }, me) {
  const mine = (text) =>
    text.replace(/Phone \d+/, (phone) => (phone === me ? "this phone" : phone));
  const version = ({ title: whose, lines }) =>
    html`<h3>${mine(whose)}</h3><ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
  return html`<section class="notice warning clash"><h2>${mine(title)}</h2>${versions.map(version)}
    <div class="stack">${options.map(({ label, choice }) => button(mine(label), "settle", choice))}</div>
  </section>`;
}

/** @param {Pad} pad */
export function ending(pad) {
  const { sheet, snapshot } = pad;
  if (!sheet.outcome) return "";
  const { winners } = sheet.outcome;
  const names = words.sideNames(sheet.table);
  const isWin = (side) => winners.includes(side) && winners.length < names.length;
  const wins = snapshot.wins_before?.map((n, side) => n + Number(isWin(side)));
  const spare = sheet.final ? [] : sheet.lines.slice(sheet.board.rows.length);
  const spareNames = spare.map(({ id }) => words.lineName(sheet, id)).join(", ");
  return html`<section class="ending">
    <p class="suits" aria-hidden="true">♠ <span class="red">♥</span> ♣ <span class="red">♦</span></p>
    <h2>${words.whoWon(sheet.table, winners)}</h2>
    <p>${words.whyWon(sheet)}</p>
    ${spareNames && html`<p>Kept, but no longer counted: ${spareNames}.</p>`}
    ${wins && html`<p>Games won: <b>${wins.map((n, side) => `${names[side]} ${n}`).join(", ")}</b></p>`}
    ${afterwards(
      pad,
      names.filter((_, side) => !winners.includes(side)),
    )}
  </section>`;
}

/**
 * For when the server cannot start the rematch, or this phone has started it already.
 * @param {Pad} pad
 */
function ownRematch({ game, snapshot, signal, mayScore }) {
  if (game.rematch) return button("Go to the rematch", "rematch", null, { kind: "" });
  const isOwed = mayScore && !snapshot.hosted && ["", "Rematch"].includes(snapshot.next_step);
  const isAlone = signal === "offline" || isOnlyHere(game);
  return isOwed && isAlone && isInstalled() && button("Rematch", "rematch", null, { kind: "" });
}

/** @type {(pad: Pad, losers: string[]) => unknown} */
function afterwards(pad, losers) {
  const { confirmation, links } = pad.snapshot.occasion;
  const isWaiting = pad.game.outbox.length > 0 && pad.signal === "offline";
  const rematch = ownRematch(pad);
  if (isWaiting || rematch) {
    const safe = html`<p>The game is safe on this phone, and will be sent when the signal returns.</p>`;
    return [isWaiting && safe, rematch && html`<div class="stack">${rematch}</div>`];
  }
  if (confirmation === "wanted" && accessIn(pad.snapshot) !== "none") {
    const answers = html`<button name="answer" value="confirm">Confirm</button>
      <button class="danger" name="answer" value="dispute">Dispute</button>`;
    return html`<p><b>${losers.join(", ") || "Everybody"}: is this right?</b></p>${posted(pad, "confirm", answers)}`;
  }
  const said = { confirmed: "Confirmed.", disputed: "Disputed. Please see the organiser." };
  // A snapshot that an earlier release stored has no such list.
  const whereNext = (pad.snapshot.where_next ?? []).map((sentence) => html`<p>${sentence}</p>`);
  const waits = pad.snapshot.hosted && whereNext.length === 0;
  return html`${said[confirmation] && html`<p><b>${said[confirmation]}</b></p>`}
    ${onward(pad) || (waits && html`<p class="muted">The next game is offered here, when there is one.</p>`)}
    ${whereNext}
    ${links.map(({ label, url }) => html`<a class="button quiet" href="${url}">${label}</a> `)}`;
}

/**
 * The less usual ways to enter this hand.
 * @param {Pad} pad
 */
export function tools(pad) {
  const { table } = pad.sheet;
  if (!pad.isEntering || stepOf(table, pad.hand) !== "points") return "";
  const { bidder, bid, partner, trump, target } = pad.hand;
  const full = (seat) =>
    table.sides[seat % table.sides.length][Math.floor(seat / table.sides.length)];
  const query = new URLSearchParams({ about: "hand" });
  const dealer = pad.hand.dealer ?? (target ? undefined : pad.dealer);
  query.set("dealer", full(dealer ?? score(table, pad.linesBefore).dealer));
  if (bidder != null) query.set("bidder", full(bidder));
  if (bidder != null) query.set("bid", bid);
  if (trump) query.set("trump", trump);
  if (table.rules.partners === "called" && partner !== bidder) query.set("partner", full(partner));
  return [
    button(isByCount(table, pad.hand) ? "Point by point" : "Just a count", "method"),
    table.rules.points.some(({ key }) => key === "game") && button("Count Game", "open", "counter"),
    pad.signal === "online" &&
      html`<a class="button quiet" href="/referee/game/${pad.id}/?${query}">Ask the referee</a>`,
    target &&
      button(
        `Remove ${words.lineName(pad.sheet, target)}`,
        "write",
        { undo: target },
        { kind: "danger" },
      ),
  ];
}

/** @param {Pad} pad */
export function paper({ sheet, mayScore }) {
  const { table, lines, board, final } = sheet;
  if (!lines.length)
    return final || !mayScore ? "" : html`<p class="empty">Each hand is written here.</p>`;
  const cell = (row) => (total, side) => {
    const isSet = row.made === false && row.bidders.includes(side);
    return html`<td><small>${row.change[side] ? words.signed(row.change[side]) : ""}</small>
      <b class="${isSet ? "set" : ""}">${words.figure(total)}${isSet && html`<span class="visually-hidden">, set</span>`}</b></td>`;
  };
  const rows = lines.map(({ id, line }, index) => {
    const row = board.rows[index];
    const suit =
      line.trump &&
      html` <span class="${"HD".includes(line.trump) ? "red" : ""}">${words.SUITS[line.trump]}</span>`;
    const label = html`<span class="number">${isHand(line) && handNumber(lines, index)}</span>
      <span>${words.heading(table, line)}${suit}</span>`;
    return html`<tr>
      <th scope="row" class="${mayScore && !final && "editable"}">${mayScore && !final ? button(label, "correct", id, { kind: "line" }) : label}</th>
      ${row ? row.totals.map(cell(row)) : html`<td class="muted" colspan="${table.sides.length}">No longer counts</td>`}
    </tr>`;
  });
  const { length } = table.sides;
  const kind = `${length > 2 ? "several" : ""} ${length > 4 ? "five-or-more" : ""}`;
  return html`<div class="scroll score-sheet" tabindex="0" role="region" aria-label="Score sheet"><table class="${kind}">
    <thead><tr><th scope="col">Hand</th>${words.sideNames(table).map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table></div>
    ${mayScore && !final && html`<p class="hint">Tap a hand to correct it.</p>`}`;
}

/**
 * For when there is no game to show: those that this phone can open with no signal.
 * @type {(games: import("./store.js").StoredGame[], why?: string) => unknown}
 */
export function storedGames(games, why) {
  const kept = games.filter((game) => game.snapshot);
  const link = (game) => {
    const { sides, occasion } = game.snapshot;
    const about = [occasion.place, undelivered(game) && `${undelivered(game)} unsent`].filter(
      Boolean,
    );
    const names = sides.map((side) => side.join(" & ")).join(" v ");
    return html`<a class="button quiet" href="/g/${game.id}/pad/">${[names, ...about].join(" · ")}</a>`;
  };
  return html`${why && notice("warning", why, html`<a class="button quiet" href="${location.href}">Try again</a>`)}
    ${kept.length > 0 && html`<h2>Games on this phone</h2><div class="stack">${kept.slice(0, 10).map(link)}</div>`}`;
}
