// @ts-check
/** The round's countdown. It runs with no signal, but only the server calls time. */

/**
 * It keeps the server's time, because a phone's own can be wrong.
 * @param {import("./store.js").StoredGame} game
 * @returns {string} such as "12:05 left", or nothing if the game has no clock
 */
function timeLeft({ snapshot, heardAt = 0 }) {
  const { ends_at, time_called } = snapshot?.occasion ?? {};
  if (!ends_at || time_called) return "";
  const left = Date.parse(ends_at) - Date.parse(snapshot?.now) - (Date.now() - heardAt);
  const seconds = Math.max(0, Math.ceil(left / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
}

/** @param {import("./pad.js").Pad} pad */
export function showClock({ game, sheet }) {
  const clock = document.getElementById("clock");
  const text = game && !sheet?.outcome ? timeLeft(game) : "";
  if (clock && clock.textContent !== text) clock.textContent = text;
}
