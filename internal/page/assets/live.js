// Keeps the page current. The server draws everything; this only asks again, and changes what differs.
const pollEvery = 1000, staleAfter = 3000, giveUpAfter = 10000;
const root = document.documentElement, byId = (id) => document.getElementById(id);
let answeredAt = Date.now(), request, nextPoll;

async function poll() {
  clearTimeout(nextPoll);
  request?.abort();
  const mine = request = new AbortController();
  const timers = [
    setTimeout(() => showStale("It has not replied."), staleAfter),
    setTimeout(() => mine.abort(), giveUpAfter),
  ];
  try {
    // Not location.href, which may hold a password: fetch refuses that.
    const url = new URL(location.origin + location.pathname + location.search);
    url.searchParams.set("update", location.pathname); // a proxy may not tell the server of its prefix
    const response = await fetch(url, { signal: mine.signal, cache: "no-store" });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok && fresh.getElementById("content")) show(fresh);
    else showStale(`Something else replied, with status ${response.status}.`);
  } catch {
    if (request === mine) showStale(mine.signal.aborted ? "It has not replied." : "The connection failed.");
  }
  timers.forEach(clearTimeout);
  if (request === mine) nextPoll = setTimeout(poll, pollEvery);
}

function show(fresh) {
  if (fresh.documentElement.dataset.assets !== root.dataset.assets) return location.reload(); // the exporter was upgraded
  answeredAt = Date.now();
  root.classList.remove("stale");
  byId("stale").hidden = true;
  document.title = fresh.title;
  for (const id of ["icon", "clock", "content"]) patch(byId(id), fresh.getElementById(id));
}

function showStale(why) {
  root.classList.add("stale");
  byId("stale").hidden = false;
  const seconds = Math.round((Date.now() - answeredAt) / 1000);
  byId("stale-detail").textContent = `${why} What you see is ${seconds < 120 ? seconds + " s" : Math.round(seconds / 60) + " min"} old.`;
  document.title = "No answer · Control plane";
  byId("icon").href = root.dataset.staleIcon;
}

// patch makes old look like fresh, and keeps every node that it can: those hold the selection, focus and scroll.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  // A button says "Copied" for as long as its text stays selected.
  if (old.matches("button.copy") && old.previousElementSibling.contains(getSelection().anchorNode)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue; // the reader folds and unfolds
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const key = (node) => node.id || node.nodeName;
  const spare = Map.groupBy(old.childNodes, key);
  const pairs = [...fresh.childNodes].map((child) => [spare.get(key(child))?.shift(), child]);
  for (const gone of [...spare.values()].flat()) gone.remove();
  const inUse = (node) => node.contains(document.activeElement) || node.contains(getSelection().anchorNode);
  let next = old.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) patch(kept, child);
    // A move would end a selection, so the nodes in its way move instead.
    const stays = kept && next && (kept === next || (inUse(kept) && next.compareDocumentPosition(kept) & Node.DOCUMENT_POSITION_FOLLOWING));
    if (stays) next = kept.nextSibling;
    else old.insertBefore(kept ?? child, next);
  }
}

let typing;
byId("filter").addEventListener("input", ({ target }) => {
  const query = new URLSearchParams(new FormData(target.form));
  if (!target.value) query.delete(target.name);
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, "", location.pathname + (query.size ? "?" + query : "") + location.hash);
    poll();
  }, 150);
});
byId("filter").form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => {
  clearTimeout(typing);
  byId("filter").value = new URLSearchParams(location.search).get("filter") ?? "";
  poll();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("filter") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("filter").focus();
});

document.addEventListener("click", async ({ target }) => {
  const anchor = target.closest("a[href^='#']");
  if (anchor) byId(anchor.hash.slice(1))?.closest("details")?.setAttribute("open", "");
  if (!target.matches("button.copy")) return;
  const code = target.previousElementSibling;
  getSelection().selectAllChildren(code);
  if (navigator.clipboard) await navigator.clipboard.writeText(code.textContent);
  else document.execCommand("copy"); // there is no clipboard API over plain HTTP
  target.textContent = "Copied";
});

document.addEventListener("visibilitychange", () => document.hidden || poll());
root.classList.add("scripted");
nextPoll = setTimeout(poll, location.pathname === "/" ? pollEvery : 0);
