/** The home page sends what any game left unsent, and says where some still is. */

import { heartbeat } from "./heartbeat.js";
import { install } from "./pad/device.js";
import { readAll } from "./pad/store.js";
import { sendAll, unsent } from "./pad/sync.js";
import { guardTaps } from "./pad/taps.js";

install();
guardTaps();

heartbeat(async () => {
  await sendAll();
  for (const game of await readAll()) {
    const badge = document.querySelector(`[data-game="${game.id}"] .badge`);
    if (!badge) continue;
    badge.dataset.usual ??= badge.textContent;
    badge.textContent = unsent(game) ? `${unsent(game)} unsent` : badge.dataset.usual;
  }
})();
