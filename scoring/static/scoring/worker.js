/**
 * The service worker: opens the pad with no signal. It keeps only the shell and its files, never a
 * page with anything personal on it. `self.plan` is set by /worker.js, which loads this.
 */

const { release, shell } = self.plan;
const CACHE = `pad-${release}`;
const OPENS_OFFLINE = /^\/($|t\/|m\/|g\/offline\/$|g\/[^/]+\/pad\/$)/;
const TIMEOUT_MS = 4000;

/**
 * Keeps a page as a stranger sees it.
 * @returns {Promise<string[]>} the addresses that it names
 */
async function keepPage(cache, url) {
  await cache.add(new Request(url, { cache: "reload", credentials: "omit" }));
  const text = await (await cache.match(url, { ignoreVary: true })).text();
  return [...text.matchAll(/(?:href|src)="(\/[^"]*)"/g)].map((found) => found[1]);
}

async function keepAll() {
  const cache = await caches.open(CACHE);
  const named = await keepPage(cache, shell);
  await cache.addAll([...new Set(named.filter((url) => url.startsWith("/static/")))]);
}

self.addEventListener("install", (event) => {
  event.waitUntil(keepAll());
  self.skipWaiting();
});

self.addEventListener("activate", (event) => {
  const dropOld = (names) =>
    names.filter((name) => name !== CACHE).map((old) => caches.delete(old));
  event.waitUntil(caches.keys().then((names) => Promise.all(dropOld(names))));
  event.waitUntil(self.clients.claim());
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (pathname.startsWith("/static/")) {
    event.respondWith(caches.match(pathname).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate" && OPENS_OFFLINE.test(pathname)) {
    event.respondWith(pageOrShell(request));
  }
});

/** @param {Request} request */
async function pageOrShell(request) {
  const asked = fetch(request);
  const silence = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
  const page = await Promise.race([asked.catch(() => null), silence]);
  return page && page.status < 500 ? page : ((await caches.match(shell)) ?? asked);
}
