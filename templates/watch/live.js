// Keeps the page in step with the build. Only the parts that changed are replaced, so the reader stays in place.
(() => {
  const live = (page) => page.getElementById("repgen-live");
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const load = async () => parse(await (await fetch(location.pathname)).text());

  // What the server last sent, which the page's own scripts have not touched.
  let known = null;
  let version = live(document).dataset.version;
  let queue = Promise.resolve();

  function surroundings(page) {
    const parts = [...page.head.children, ...page.body.querySelectorAll(":scope > *")];
    const outside = (part) =>
      part.matches("main, #repgen-live") ? "" : part.querySelector("main") ? [...part.children].map(outside).join("") : part.outerHTML;
    return live(page).dataset.assets + parts.map(outside).join("");
  }

  // Makes `shown`, which was built from `before`, match `after`.
  function patch(shown, before, after) {
    const [now, was, next] = [shown, before, after].map((parent) => [...parent.childNodes]);
    if (now.length !== was.length) return shown.replaceChildren(...next.map((node) => node.cloneNode(true)));
    let head = 0;
    while (head < was.length && head < next.length && was[head].isEqualNode(next[head])) head++;
    let tail = 0;
    while (head + tail < was.length && head + tail < next.length && was.at(-1 - tail).isEqualNode(next.at(-1 - tail))) tail++;
    const isContainer = (node) => node.matches?.("article, section, div");
    for (; head + tail < was.length && was.length === next.length; head++) {
      if (was[head].isEqualNode(next[head])) continue;
      if (isContainer(was[head]) && was[head].cloneNode().isEqualNode(next[head].cloneNode())) patch(now[head], was[head], next[head]);
      else now[head].replaceWith(next[head].cloneNode(true));
    }
    now.slice(head, now.length - tail).forEach((node) => node.remove());
    for (const node of next.slice(head, next.length - tail)) shown.insertBefore(node.cloneNode(true), now[now.length - tail] ?? null);
  }

  async function update() {
    const page = await load();
    const isCurrent = live(page).dataset.version === version;
    if (!known && isCurrent) return void (known = page);
    if (!known || surroundings(page) !== surroundings(known)) return location.reload();
    const [shown, before, after] = [document, known, page].map((each) => each.querySelector("main"));
    if (shown && !before.isEqualNode(after)) {
      patch(shown, before, after);
      document.dispatchEvent(new Event("repgen:updated"));
    }
    document.getElementById("repgen-error")?.remove();
    live(document).append(page.getElementById("repgen-error")?.cloneNode(true) ?? "");
    [known, version] = [page, live(page).dataset.version];
  }

  // Browsers allow a server only six connections, so a hidden tab gives its own up.
  let events = null;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/_repgen/events");
    let heard = null;
    events.onerror = () => (heard = null);
    events.onmessage = ({ data }) => {
      if (data !== heard) queue = queue.then(update).catch(() => {});
      heard = data;
    };
  }
  document.addEventListener("visibilitychange", listen);
  listen();
})();
