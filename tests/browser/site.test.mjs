// Reading the site: the way between pages, the theme, the drawer, the layout and the previews.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PHONE, arrives, drawn, inEachBrowser, project, serve, shows, until } from "./harness.mjs";

const PAGES = ["index.html", "means.html", "growth.html", "software.html", "references.html"];
const DARK = { media: { "prefers-color-scheme": "dark" } };

const book = project({ copies: ["tests/fixtures/html/book", "tests/data/mrw.csv"] });
book.build("--strict");
const served = await serve(book.output, "/courses/growth/");

const table = (id, rows, columns) => {
  const row = (cell) => `|${` ${cell} |`.repeat(columns)}\n`;
  return `${row("Head")}${row("---")}${row("unbreakable").repeat(rows)}\n: A table {#tbl-${id}}\n\n`;
};
const filler = "Some words.\n\n".repeat(15);
const exhibits = project({
  files: { "chapter.md": `${filler}See @tbl-tall, @tbl-wide and @tbl-endless.\n\n${filler}${table("tall", 24, 2)}${table("wide", 3, 10)}${table("endless", 200, 2)}` },
});
exhibits.build("--to", "html");

const problems = project({
  files: { "chapter.md": `Why? See @sol-why.\n\n${filler.repeat(3)}::: {#sol-why collapse="true"}\nBecause $x = 1$.\n:::\n` },
});
problems.build("--to", "html");

const isDark = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
const isDrawerOpen = (page) => page.$eval(".site-contents", (drawer) => drawer.matches(":popover-open"));
const overflow = async (page) => {
  await drawn(page);
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
};

inEachBrowser((visit, chromiumOnly) => {
  const open = (name, use, options) => visit(book.fileUrl, name, use, options);

  for (const [where, base] of Object.entries({ "from disk": book.fileUrl, "under a sub-path": served })) {
    test(`next leads through the book, and the contents lead back, ${where}`, () =>
      visit(base, PAGES[0], async (page) => {
        for (const name of PAGES.slice(1)) {
          await drawn(page);
          await page.click("a[rel=next]");
          await arrives(page, base + name);
          assert.equal(await page.$eval(".site-contents [aria-current]", (link) => link.getAttribute("href")), name);
        }
        assert.equal(await page.$("a[rel=next]"), null);
        await page.click(".site-contents a[href='means.html']");
        await arrives(page, `${base}means.html`);
        assert.ok(await page.evaluate(() => document.fonts.load('1em "Libertinus Serif"').then((faces) => faces.length)));
      }));
  }

  test("every link within the site leads somewhere, and no page scrolls sideways at any width", () =>
    open(PAGES[0], async (page) => {
      for (const name of PAGES) {
        await page.goto(book.fileUrl + name);
        const links = await page.$$eval("a[href]", (links) => links.map((link) => link.href));
        for (const url of links.filter((link) => link.startsWith("file:")).map((link) => new URL(link))) {
          const target = fs.readFileSync(url, "utf8");
          assert.ok(!url.hash || target.includes(`id="${decodeURIComponent(url.hash.slice(1))}"`), url.href);
        }
        assert.ok(links.includes(`${book.fileUrl}project.pdf`));
        for (const width of [320, 375, 768, 1024, 1264, 1440]) {
          await page.setViewport({ width, height: 700 });
          assert.equal(await overflow(page), 0, `${name} at ${width} px`);
        }
      }
    }));

  test("the theme follows the system until it is chosen, and is then set before the page's script runs", chromiumOnly, async () => {
    let isScriptLost = false;
    const base = await serve(book.output, "/", (path) => isScriptLost && path.endsWith("site.js"));
    await visit(base, "index.html", async (page) => {
      assert.ok(await isDark(page));
      await page.click(".theme-button");
      assert.ok(!(await isDark(page)));
      isScriptLost = true;
      await page.goto(`${base}means.html`);
      assert.equal(await page.evaluate(() => typeof repgenWords), "undefined");
      assert.ok(!(await isDark(page)));
    }, { ...DARK, losesRequests: true });
  });

  test("Back brings the page from the cache with the new theme and a closed drawer", () =>
    visit(served, "means.html", async (page) => {
      await page.evaluate(() => addEventListener("pageshow", ({ persisted }) => (window.wasCached = persisted)));
      await page.tap(".contents-button");
      await shows(page, ".site-contents");
      await page.tap(".site-contents a[href='growth.html']");
      await arrives(page, `${served}growth.html`);
      await page.tap(".theme-button");
      await until(page, () => localStorage.repgenTheme === "dark");
      await page.evaluate(() => history.back());
      await until(page, () => window.wasCached);
      assert.ok(await isDark(page));
      assert.equal(await page.$eval(".theme-button", (button) => button.ariaPressed), "true");
      assert.ok(!(await isDrawerOpen(page)));
    }, PHONE));

  test("a theme chosen in another tab reaches this one", () =>
    visit(served, "means.html", async (page) => {
      const other = await page.browserContext().newPage();
      await other.goto(`${served}index.html`);
      await other.click(".theme-button");
      await until(page, () => document.documentElement.dataset.theme === "dark");
    }));

  test("a tap that closes the drawer presses nothing behind it", () =>
    open("means.html", async (page) => {
      await page.evaluate(() => document.querySelector("summary").scrollIntoView({ block: "center" }));
      await drawn(page);
      const { right, top } = await page.$eval("summary", (summary) => summary.getBoundingClientRect().toJSON());
      await page.evaluate(() => addEventListener("click", () => (window.clicks = (window.clicks ?? 0) + 1)));
      await page.tap(".contents-button");
      await shows(page, ".site-contents");
      await page.touchscreen.tap(right - 10, top + 10);
      await until(page, () => window.clicks === 2);
      assert.ok(!(await isDrawerOpen(page)));
      assert.equal(await page.$("details[open]"), null);
      await page.touchscreen.tap(right - 10, top + 10);
      await shows(page, "details[open]");
    }, PHONE));

  test("the outline follows the scroll", () =>
    open("means.html", async (page) => {
      await page.evaluate(() => document.fonts.ready.then(() => document.getElementById("sec-constant").scrollIntoView()));
      await shows(page, ".page-outline [aria-current]", "The best constant");
      await page.keyboard.press("End");
      await shows(page, ".page-outline [aria-current]", "A long formula");
    }));

  test("six models fit without scrolling, with each standard error close under its estimate", () =>
    open("growth.html", async (page) => {
      await drawn(page);
      assert.equal(await page.$eval("#tbl-solow .table-box", (box) => box.scrollWidth - box.clientWidth), 0);
      await page.setViewport({ width: 375, height: 700 });
      const heights = await page.$$eval("#tbl-solow tr:has(+ .continues)", (rows) => rows.map((row) => row.offsetHeight));
      assert.ok(heights.length > 2 && Math.max(...heights) < 1.5 * Math.min(...heights), `${heights}`);
    }));

  test("on a phone, search fits and a wide table scrolls in its own box", () =>
    open("growth.html", async (page) => {
      await shows(page, "#tbl-solow .table-box[tabindex='0']");
      await page.type(".site-search input", "squares");
      await shows(page, "[role=option]");
      assert.equal(await overflow(page), 0);
    }, PHONE));

  test("with no script, a phone still has the contents and the outline", chromiumOnly, () =>
    open("means.html", async (page) => {
      const isVisible = (selector) => page.$eval(selector, (element) => element.checkVisibility());
      assert.ok((await isVisible(".page-outline a")) && !(await isVisible(".site-search")));
      await page.click(".contents-button");
      await Promise.all([page.waitForNavigation(), page.click(".site-contents a[href='growth.html']")]);
      assert.match(page.url(), /growth\.html$/);
    }, { ...PHONE, hasScripts: false }));

  test("the estimates and errors of a column line up on their decimal points", () =>
    open("growth.html", async (page) => {
      await drawn(page);
      const points = await page.$$eval("#tbl-solow tbody:first-of-type td.number", (cells) =>
        cells.map((cell) => {
          const [range, text] = [new Range(), [...cell.childNodes].find((node) => node instanceof Text)];
          range.setStart(text, 0);
          range.setEnd(text, text.data.search(/[.)]|$/));
          return { column: cell.offsetLeft, x: range.getBoundingClientRect().right };
        }),
      );
      assert.ok(points.length > 40);
      for (const { column, x } of points) {
        assert.ok(Math.abs(x - points.find((first) => first.column === column).x) < 0.6, `column ${column}`);
      }
    }));

  test("a footnote, citation, equation or theorem shows beside a link to it", () =>
    open("means.html", async (page) => {
      await drawn(page);
      const previews = { "#fn:1": "median", "#ref-mankiw1992": "Empirics", "#eq-split": "(1.1)", "#thm-mean": "nowhere else" };
      for (const [target, text] of Object.entries(previews)) {
        await page.focus(`.prose a[href="${target}"]`);
        await shows(page, "[role=tooltip]", text);
        await page.keyboard.press("Escape");
        assert.equal(await page.$("[role=tooltip]"), null);
      }
    }));

  test("a preview shows a tall or wide table whole, scrolls an endless one, and leaves its link in view", () =>
    visit(exhibits.fileUrl, "chapter.html", async (page) => {
      await page.evaluate(() => document.fonts.ready.then(() => document.querySelector(".prose a").scrollIntoView({ block: "center" })));
      await drawn(page);
      for (const id of ["tall", "wide", "endless"]) {
        await page.hover(`a[href="#tbl-${id}"]`);
        await shows(page, "[role=tooltip]");
        const seen = await page.$eval("[role=tooltip]", (preview, id) => {
          const [box, link] = [preview, document.querySelector(`a[href="#tbl-${id}"]`)].map((each) => each.getBoundingClientRect());
          const isCut = (each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1;
          return {
            isInWindow: box.top >= 52 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth,
            coversLink: box.top < link.bottom && box.bottom > link.top && box.left < link.right && box.right > link.left,
            scrolls: [preview, preview.querySelector(".table-box")].some(isCut),
          };
        }, id);
        assert.deepEqual(seen, { isInWindow: true, coversLink: false, scrolls: id === "endless" }, id);
        await page.keyboard.press("Escape");
      }
    }, { viewport: { width: 1280, height: 720 } }));

  test("a listing can be copied, after a preview server has replaced the text too", () =>
    visit(served, "software.html", async (page) => {
      await page.evaluate(async () => {
        navigator.clipboard.writeText = async (text) => (window.copied = text);
        const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
        document.querySelector("main").replaceWith(fresh.querySelector("main"));
        document.dispatchEvent(new Event("repgen:updated"));
      });
      await drawn(page);
      const label = await page.$eval(".copy-button", (button) => Promise.resolve(button.click()).then(() => button.ariaLabel));
      assert.equal(label, "Copied");
      assert.match(await page.evaluate(() => window.copied), /^# Least squares.*\ngrowth <- [^]*summary\(fit\)$/);
    }));

  test("on paper there is only the text, in the light theme", chromiumOnly, () =>
    open("means.html", async (page) => {
      await page.click(".theme-button");
      assert.ok(await isDark(page));
      await page.emulateMediaType("print");
      assert.deepEqual(await page.$$eval("nav, .toolbar", (parts) => [...new Set(parts.map((part) => part.checkVisibility()))]), [false]);
      assert.ok(!(await isDark(page)));
    }));

  test("a solution is folded until it is opened, by a click or by the keyboard", () =>
    visit(problems.fileUrl, "chapter.html", async (page) => {
      const isShown = () => page.$eval("#sol-why > p", (answer) => answer.checkVisibility());
      await shows(page, "#sol-why > summary", "Solution 1");
      assert.ok(!(await isShown()));
      await page.click("#sol-why > summary");
      await shows(page, "#sol-why > p", "Because");
      await page.focus("#sol-why > summary");
      await page.keyboard.press("Enter");
      await until(page, () => !document.querySelector("#sol-why > p").checkVisibility());
    }));

  test("every colour of text has a contrast of 4.5 in both themes", () =>
    open("index.html", async (page) => {
      const resolve = (name) => ((document.body.style.color = `var(--${name})`), getComputedStyle(document.body).color);
      const luminance = async (name) => {
        const [red, green, blue] = (await page.evaluate(resolve, name)).match(/\d+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      for (const theme of ["light", "dark"]) {
        await page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
        for (const name of ["ink", "muted", "accent", "blue", "green", "amber", "red", "violet"]) {
          const ratio = (await luminance(name)) / (await luminance("shade"));
          assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${name} in the ${theme} theme`);
        }
      }
    }));
});
