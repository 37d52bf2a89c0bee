/**
 * The service worker: opens the pad and the rules with no signal. It never keeps a page with
 * anything personal on it. `self.plan` is set by /worker.js, which loads this.
 */

const { release, shell, rules } = self.plan;
const CACHE = `pad-${release}`;
const OPENS_OFFLINE = /^\/($|t\/|m\/|g\/(offline|new|[^/]+\/pad)\/$)/;
const STARTS_A_GAME = /^\/g\/(new|[^/]+\/next)\/$/;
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
  const named = [...(await keepPage(cache, shell)), ...(await keepPage(cache, rules))];
  for (const url of new Set(named)) {
    if (url.startsWith(rules) && url !== rules) named.push(...(await keepPage(cache, url)));
  }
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
  const kept = (url) => caches.match(url, { ignoreVary: true });
  if (request.mode !== "navigate") {
    if (!pathname.startsWith("/static/")) return;
    event.respondWith(kept(pathname).then((file) => file ?? fetch(request)));
  } else if (request.method === "POST") {
    if (!STARTS_A_GAME.test(pathname)) return;
    const form = request.clone();
    event.respondWith(pageOr(request, () => startOnThePhone(pathname, form)));
  } else if (OPENS_OFFLINE.test(pathname) || pathname.startsWith(rules)) {
    event.respondWith(pageOr(request, () => kept(pathname.startsWith(rules) ? pathname : shell)));
  }
});

/** @type {(request: Request, instead: () => Promise<Response | undefined>) => Promise<Response>} */
async function pageOr(request, instead) {
  const asked = fetch(request);
  const silence = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
  const page = await Promise.race([asked.catch(() => null), silence]);
  return page && page.status < 500 ? page : ((await instead()) ?? asked);
}

/**
 * The signal went while the form was open, so go to the page that can do without one.
 * @type {(pathname: string, form: Request) => Promise<Response>}
 */
async function startOnThePhone(pathname, form) {
  if (pathname.endsWith("/next/")) return Response.redirect(pathname.replace("next", "pad"), 303);
  const sent = [...new URLSearchParams(await form.text())];
  const typed = new URLSearchParams(sent.filter(([name]) => ["preset", "players"].includes(name)));
  return Response.redirect(`${shell}?${typed}`, 303);
}
