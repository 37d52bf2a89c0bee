/** The home page sends what any game left unsent, and marks the games that still have some. */

import { ask, heartbeat } from "./heartbeat.js";
import { install } from "./pad/device.js";
import { html, paint } from "./pad/html.js";
import { readAll } from "./pad/store.js";
import { sendAll, undelivered } from "./pad/sync.js";
import { drawNews, guardTaps } from "./pad/taps.js";
import { counted } from "./pad/wording.js";

/** Whether the server's scores may have changed since the list was written. */
let isStale = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

async function refreshList() {
  const answer = await ask(location.href, {});
  if (answer?.status !== 200) return;
  const page = new DOMParser().parseFromString(answer.text, "text/html");
  const fresh = page.getElementById("games");
  if (!fresh) return;
  isStale = false;
  drawNews(() => document.getElementById("games")?.replaceWith(fresh));
}

/** @param {import("./pad/store.js").StoredGame[]} games */
function showUnsent(games) {
  const unlisted = [];
  for (const game of games) {
    const badge = document.querySelector(`[data-game="${game.id}"] .badge`);
    if (badge) {
      badge.dataset.usual ??= badge.textContent;
      badge.textContent = undelivered(game) ? `${undelivered(game)} unsent` : badge.dataset.usual;
    } else if (undelivered(game)) unlisted.push(game);
  }
  const reminder = (game) => html`<p class="notice warning">
    <a href="/g/${game.id}/pad/">${game.snapshot.sides.map((side) => side.join(" & ")).join(" v ")}</a>
    has ${counted(undelivered(game), "unsent line")} on this phone.</p>`;
  paint("unsent", unlisted.map(reminder));
}

const allUnsent = (games) => games.map(undelivered).join();

install();
guardTaps();

const beat = heartbeat(async () => {
  const before = await readAll();
  await sendAll();
  const games = await readAll();
  isStale ||= allUnsent(games) !== allUnsent(before);
  if (isStale) await refreshList();
  drawNews(() => showUnsent(games));
});
addEventListener("pageshow", ({ persisted }) => {
  isStale ||= persisted;
  if (persisted) beat();
});
beat();
