// @ts-check
/**
 * Starts a quick game or a rematch with no signal. sync.js tells the server of it later.
 *
 * @typedef {Record<string, any>} Setup `rules_name`, `rules`, `house_rules` in words, and `sides`
 */

import { canonical } from "./sheet.js";
import { newId, randomHex, update } from "./store.js";

const ID_VERSION = 8;
const BLANK = {
  ...{ lines: [], log: [], last: null, winners: [], held: 0, held_ids: [], same_as: {} },
  ...{ hosted: false, access: "manage", occasion: { place: "", links: [] }, next_step: "" },
};

/**
 * Stores the game, unless that has been done, and opens its pad.
 * @type {(id: string, setup: Setup, follows?: string) => Promise<void>}
 */
async function begin(id, { rules_name, rules, house_rules, sides, seating, wins_before }, follows) {
  const snapshot = { ...BLANK, id, rules_name, rules, house_rules, sides, seating, wins_before };
  const start = { key: randomHex(), follows, at: Date.now() };
  await update(id, (game) => {
    if (!game.snapshot) Object.assign(game, { snapshot, start, heardAt: Date.now() });
  });
  location.assign(`/g/${id}/pad/`);
}

/** @param {import("./pad.js").Pad & {sheet: import("./sheet.js").Sheet}} pad */
export async function rematch({ id, snapshot, sheet: { table, outcome } }) {
  const kept = await update(id, (game) => {
    game.rematch ??= newId(ID_VERSION);
  });
  const winners = outcome && outcome.winners.length < table.sides.length ? outcome.winners : [];
  const wins_before = table.sides.map(
    (_, side) => (snapshot?.wins_before?.[side] ?? 0) + Number(winners.includes(side)),
  );
  const seating = [...table.seating.slice(1), table.seating[0]];
  await begin(String(kept.rematch), { ...snapshot, seating, wins_before }, id);
}

/**
 * It refuses whatever scoring/engine/seating.py would, which the phone cannot ask.
 * @type {(rules: Setup, sides: string[][]) => string}
 */
export function problemWith({ partners }, sides) {
  const [names, size] = [sides.flat(), sides[0].length];
  if (sides.length < 2) return "A game needs at least two sides.";
  if (sides.some(({ length }) => length !== size))
    return "Every side needs the same number of players.";
  if (size > 3 || names.length > 9) return "A side has at most 3 players, and a table 9.";
  if (partners === "called" && (size > 1 || sides.length < 3))
    return "Calling a partner takes three or more players, each scoring alone.";
  if (!names.every((name) => /^[^\p{Cc}\p{Cs}]{1,100}$/u.test(name)))
    return "Every player needs a name, of at most 100 ordinary characters.";
  if (new Set(names).size < names.length) return "Two players have one name. Add an initial.";
  return "";
}

/**
 * Runs the offline page's form. It remembers as `remembered` in scoring/quick.py does.
 * @param {Record<string, Setup>} presets by key
 * @param {import("./store.js").StoredGame[]} games newest first
 */
export function offerNewGame(presets, games) {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("new-game"));
  const [asked, choices] = [new URLSearchParams(location.search), { ...presets }];
  const keyOf = (/** @type {Setup} */ { rules_name }) =>
    Object.keys(presets).find((key) => presets[key].rules_name === rules_name) ?? "";
  /** @type {(setup: Setup, part: string) => boolean} */
  const isOwn = (setup, part) => canonical(setup[part]) !== canonical(presets[keyOf(setup)][part]);
  const quick = games.flatMap(({ snapshot: s }) => (s && !s.hosted && keyOf(s) ? [s] : []));
  const own = quick.filter((setup) => isOwn(setup, "sides") || isOwn(setup, "rules"));
  for (const option of [...form.preset.options]) {
    const last = own.find((setup) => keyOf(setup) === option.value);
    if (!last || !isOwn(last, "rules")) continue;
    choices[`${option.value} own`] = { ...last, sides: presets[option.value].sides };
    option.after(new Option(`Your rules: ${option.text}`, `${option.value} own`));
  }
  const wanted = asked.get("preset") ?? keyOf(quick[0] ?? {});
  form.preset.value = [`${wanted} own`, wanted].find((key) => choices[key]) ?? form.preset.value;
  /** @type {string[][]} */
  const named = own[0] && isOwn(own[0], "sides") ? own[0].sides : [];
  form.players.value = asked.get("players") ?? named.map((side) => side.join(" & ")).join("\n");
  const latest = games.find(({ snapshot }) => snapshot);
  const back = /** @type {HTMLAnchorElement} */ (document.getElementById("last-game"));
  if (latest) Object.assign(back, { href: `/g/${latest.id}/pad/`, hidden: false });
  form.hidden = false;

  let id = "";
  addEventListener("pagehide", () => {
    id = "";
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const setup = choices[form.preset.value];
    const lines = /** @type {string} */ (form.players.value).split("\n").map((line) => line.trim());
    const typed = lines.filter(Boolean).map((line) => line.split(/\s*(?:[&+/,]|\band\b)\s*/));
    const sides = typed.length ? typed : setup.sides;
    let problem = problemWith(setup.rules, sides);
    id ||= newId(ID_VERSION); // A second tap starts the same game.
    if (!problem) {
      await begin(id, { ...setup, sides, seating: [...sides.flat().keys()] }).catch(() => {
        problem = "This phone could not store the game. Free some space and try again.";
      });
    }
    const alert = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
    Object.assign(alert, { textContent: problem, hidden: !problem });
  });
}
