// Full-text search. Each chapter's words come as a script, on first use, which adds them to `repgenSearch`.
(() => {
  "use strict";
  const box = document.querySelector(".site-search");
  if (!box) return;
  const [input, panel, status, list] = ["input", ".search-panel", "[role=status]", "[role=listbox]"].map((selector) =>
    box.querySelector(selector),
  );
  const MOST_RESULTS = 40;
  const EXCERPT = { before: 60, length: 200 };
  let loading;

  /** Drops case and accents, and keeps the length, so that a position holds in the text as written. */
  const fold = (text) =>
    text.replace(/[A-Z\u0080-\ud7ff]/g, (letter) => {
      const [base, mark] = letter.normalize("NFD");
      const plain = /\p{M}/u.test(mark ?? "") ? base : letter;
      return { "’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "\u00a0": " " }[plain] ?? plain.toLowerCase()[0];
    });

  /** Words, and phrases in quotes. */
  const termsOf = (query) =>
    [...fold(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);

  /** Where the terms occur in folded text, as [start, end] in order and with no overlap. */
  function occurrences(folded, terms) {
    const longestFirst = terms.toSorted((one, other) => other.length - one.length);
    const pattern = new RegExp(longestFirst.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
    return [...folded.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
  }

  function loadScript(src) {
    return new Promise((done) => {
      const script = Object.assign(document.createElement("script"), { src });
      script.onload = script.onerror = () => done(script.remove());
      script.async = false;
      document.head.append(script);
    });
  }

  async function loadPassages() {
    window.repgenSearch = [];
    await Promise.all(box.dataset.indexes.split(" ").map(loadScript));
    return window.repgenSearch.flatMap(({ url, title, passages }) =>
      passages.map(({ id, heading, text }) => ({
        url: id ? `${url}#${encodeURIComponent(id)}` : url,
        chapter: id ? title : "",
        heading: heading || title || url,
        text,
        folded: { heading: fold(heading || title), text: fold(text) },
      })),
    );
  }

  /** Zero unless every term is there. Headings, starts of words, repeats and the terms as a phrase count for more. */
  function score({ folded: { heading, text } }, terms) {
    const weigh = (folded, term) => {
      const [first, ...others] = folded.split(term, 6);
      return others.length && others.length + (/[\p{L}\p{N}]$/u.test(first) ? 0 : 3);
    };
    const scores = terms.map((term) => 4 * weigh(heading, term) + weigh(text, term));
    const phrase = terms.join(" ");
    const bonus = 20 * heading.includes(phrase) + 10 * text.includes(phrase);
    return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, bonus);
  }

  function excerpt({ text, folded }, terms) {
    const phrase = folded.text.indexOf(terms.join(" "));
    const hit = phrase >= 0 ? phrase : (occurrences(folded.text, terms)[0]?.[0] ?? 0);
    const wordAfter = (from, limit) => Math.min(text.indexOf(" ", from) + 1 || limit, limit);
    const start = hit > EXCERPT.before ? wordAfter(hit - EXCERPT.before, hit) : 0;
    const end = wordAfter(start + EXCERPT.length, start + EXCERPT.length + 30);
    return `${start ? "… " : ""}${text.slice(start, end).trim()}${end < text.length ? " …" : ""}`;
  }

  function marked(tag, text, terms) {
    const element = document.createElement(tag);
    let copied = 0;
    for (const [start, end] of terms.length ? occurrences(fold(text), terms) : []) {
      const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
      element.append(text.slice(copied, start), mark);
      copied = end;
    }
    element.append(text.slice(copied));
    return element;
  }

  function result(passage, position, terms) {
    const link = Object.assign(document.createElement("a"), { href: passage.url, role: "option", tabIndex: -1 });
    link.id = `site:result:${position}`;
    link.append(marked("small", passage.chapter, []), marked("strong", passage.heading, terms));
    link.append(marked("span", excerpt(passage, terms), terms));
    return link;
  }

  function setOpen(isOpen) {
    panel.hidden = !isOpen;
    input.ariaExpanded = isOpen;
  }

  function select(link) {
    for (const other of list.children) other.ariaSelected = other === link;
    input.setAttribute("aria-activedescendant", link?.id ?? "");
    link?.scrollIntoView({ block: "nearest" });
  }

  async function search() {
    const passages = await (loading ??= loadPassages());
    const terms = termsOf(input.value);
    setOpen(terms.length > 0 && document.activeElement === input);
    if (panel.hidden) return;
    const found = passages.map((passage) => ({ passage, score: score(passage, terms) })).filter(({ score }) => score);
    const best = found.sort((one, other) => other.score - one.score).slice(0, MOST_RESULTS);
    const count = `${found.length || "No"} ${found.length === 1 ? "result" : "results"}`;
    status.textContent = best.length < found.length ? `The best ${best.length} of ${count}` : count;
    list.replaceChildren(...best.map(({ passage }, position) => result(passage, position, terms)));
    panel.scrollTop = 0;
    select(list.firstChild);
  }

  /** Highlights the terms in the text, and brings the first after the section's heading into view. */
  function highlight(terms) {
    const texts = document.createTreeWalker(document.querySelector(".prose") ?? document.body, NodeFilter.SHOW_TEXT);
    const ranges = [];
    for (let node; (node = texts.nextNode()); ) {
      if (node.parentElement.closest("math, svg")) continue;
      for (const [start, end] of occurrences(fold(node.data), terms)) {
        ranges.push(new Range());
        ranges.at(-1).setStart(node, start);
        ranges.at(-1).setEnd(node, end);
      }
    }
    CSS.highlights?.set("found", new Highlight(...ranges));
    const section = document.querySelector(":target");
    const holder = ranges.find((range) => !section || range.comparePoint(section, 0) <= 0)?.startContainer.parentElement;
    holder?.closest("details")?.setAttribute("open", "");
    if (holder?.getBoundingClientRect().bottom > innerHeight) holder.scrollIntoView({ block: "center" });
  }

  /** The query crosses to the next page in the tab's storage, which keeps addresses clean. */
  function arrive() {
    try {
      const terms = termsOf(sessionStorage.repgenQuery ?? "");
      delete sessionStorage.repgenQuery;
      if (terms.length) document.fonts.ready.then(() => highlight(terms));
    } catch {
      // With storage turned off, the result opens with no highlight.
    }
  }

  list.addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (!link) return;
    input.blur();
    try {
      sessionStorage.repgenQuery = input.value;
    } catch {
      // As above.
    }
    if (link.pathname === location.pathname && link.hash) setTimeout(arrive);
  });

  input.addEventListener("keydown", (event) => {
    const selected = panel.hidden ? null : list.querySelector("[aria-selected=true]");
    const keys = {
      ArrowDown: () => select(selected?.nextSibling ?? list.firstChild),
      ArrowUp: () => select(selected?.previousSibling ?? list.lastChild),
      Enter: async () => (await loading, panel.hidden || list.querySelector("[aria-selected=true]")?.click()),
      Escape: () => input.blur(),
    };
    if (!keys[event.key] || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input, textarea, select, [contenteditable]");
    if (event.key === "Escape") CSS.highlights?.delete("found");
    if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });

  input.addEventListener("focus", search);
  input.addEventListener("input", search);
  input.addEventListener("blur", () => setOpen(false));
  // The field keeps the focus while a result is pressed.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("repgen:updated", () => (loading = null));
  addEventListener("load", arrive);
})();
