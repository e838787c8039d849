// Shows a footnote, cited work, equation, theorem, table or figure of this page beside a link to it.
(() => {
  "use strict";
  const DELAY = 200;
  const GAP = 8;
  let preview, timer;

  function targetOf(link) {
    const target = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return target?.closest(".katex-display") ?? (target?.matches("li, .float, .theorem-like, .callout") ? target : null);
  }

  function hide() {
    preview?.remove();
    preview = null;
  }

  function show(link) {
    hide();
    const target = link.isConnected && targetOf(link);
    if (!target) return;
    const copy = target.cloneNode(true);
    preview = Object.assign(document.createElement("div"), { className: "preview prose", role: "tooltip" });
    preview.append(...(target.matches("li") ? copy.childNodes : [copy]));
    for (const extra of preview.querySelectorAll("[role=doc-backlink], .copy-button")) extra.remove();
    for (const named of preview.querySelectorAll("[id]:not(svg *)")) named.removeAttribute("id");
    if (target.matches(".katex-display, .float:not(.float-table)")) preview.style.width = "36rem";
    document.body.append(preview);
    place(link.getClientRects()[0]);
  }

  function place(anchor) {
    const { offsetWidth: width, offsetHeight: height } = preview;
    const left = Math.min(anchor.left - 3 * GAP, document.documentElement.clientWidth - width - GAP);
    const fitsBelow = anchor.bottom + height + GAP < innerHeight;
    preview.style.left = `${Math.max(GAP, left) + scrollX}px`;
    preview.style.top = `${(fitsBelow ? anchor.bottom + GAP : anchor.top - height - GAP) + scrollY}px`;
  }

  function attend({ target, pointerType }) {
    if (pointerType === "touch") return;
    clearTimeout(timer);
    if (preview?.contains(target)) return;
    const link = target.closest?.('main .prose a[href^="#"]:not(.anchor)');
    if (link || preview) timer = setTimeout(link ? () => show(link) : hide, DELAY);
  }

  function dismiss() {
    clearTimeout(timer);
    hide();
  }

  document.addEventListener("pointerover", attend);
  document.addEventListener("focusin", attend);
  document.addEventListener("click", ({ target }) => target.closest("a") && dismiss());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
  document.addEventListener("repgen:updated", dismiss);
})();
