// @ts-check
/** A round's clock, on the organiser's screen and on the TV. */

/**
 * Counts down each `[data-ends-at]`. It keeps the server's time, from the page's `[data-now]`,
 * because a laptop's or a TV's own is often wrong.
 */
export function runCountdowns() {
  const now = document.querySelector("[data-now]")?.getAttribute("data-now");
  const serverAhead = now ? Date.parse(now) - Date.now() : 0;

  function tick() {
    document.querySelectorAll("[data-ends-at]").forEach((clock) => {
      const left = Date.parse(clock.getAttribute("data-ends-at") ?? "") - Date.now() - serverAhead;
      const seconds = Math.max(0, Math.ceil(left / 1000));
      const digits = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      clock.textContent = seconds ? digits : "Time!";
      clock.classList.toggle("called", !seconds);
    });
  }

  tick();
  setInterval(tick, 250);
  document.addEventListener("poll:updated", tick);
}
