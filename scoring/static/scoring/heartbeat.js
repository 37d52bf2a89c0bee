/** Polling, and requests with a timeout. */

const INTERVAL_MS = 3000;
const TIMEOUT_MS = 10000;

/**
 * Runs `task` every three seconds while the page is visible, and at once when it becomes visible
 * or the connection returns. Runs never overlap.
 * @param {() => Promise<void>} task
 * @returns {() => Promise<void>} asks for a run now, or straight after the one in progress
 */
export function heartbeat(task) {
  let running = false;
  let wanted = false;

  async function beat() {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  }

  const beatIfIdle = () => {
    if (!document.hidden && !running) beat();
  };
  setInterval(beatIfIdle, INTERVAL_MS);
  document.addEventListener("visibilitychange", beatIfIdle);
  addEventListener("online", beat);
  return beat;
}

/**
 * A request that gives up, since bad wifi often neither answers nor fails.
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<{status: number, etag: string, text: string} | null>} null for no answer
 */
export async function ask(url, options) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { cache: "no-store", signal: abort.signal, ...options });
    const etag = response.headers.get("ETag") ?? "";
    return { status: response.status, etag, text: await response.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
