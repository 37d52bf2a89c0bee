/** What a browser offers only under https. On plain http each of these does nothing. */

export function install() {
  navigator.serviceWorker?.register("/worker.js").catch(() => {});
}

/** A phone that sleeps between hands has to be unlocked with cards in the other hand. */
export function keepAwake() {
  const request = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", request);
  request();
}
