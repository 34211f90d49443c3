// Keeps one whole version of the site for offline use.
const version = "{{version}}";
const files = "{{files}}".split(" ");
// Other sites, and other copies of this one, may share the origin and its caches.
const family = `tokscope ${registration.scope} `;
const cacheName = family + version;

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  if (!page.ok || !(await page.clone().text()).includes(version)) throw new Error("the site is between two versions");
  const cache = await caches.open(cacheName);
  await cache.addAll(files);
  await cache.put("./", page);
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
  await clients.claim();
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.data === "activate" && skipWaiting());

addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (event.request.method !== "GET" || !address.startsWith(registration.scope)) return;
  const path = address.slice(registration.scope.length);
  const key = path === "" || path === "index.html" ? "./" : path;
  if (key !== "./" && !files.includes(key)) return;
  event.respondWith(caches.match(key, { cacheName }).then((kept) => kept ?? fetch(event.request)));
});
