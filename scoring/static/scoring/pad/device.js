/** What a browser offers only under https. On plain http each of these does nothing. */

export function install() {
  navigator.serviceWorker?.register("/worker.js").catch(() => {});
}

/** Whether a game's pad opens with no signal even if it has never been opened. */
export const isInstalled = () => Boolean(globalThis.navigator?.serviceWorker?.controller);

/** A phone that sleeps between hands has to be unlocked with cards in the other hand. */
export function keepAwake() {
  let lock;
  const request = async () => {
    if (document.hidden || lock?.released === false) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => {});
  };
  document.addEventListener("visibilitychange", request);
  document.addEventListener("click", request); // WebKit grants the lock only after a tap.
  request();
}
