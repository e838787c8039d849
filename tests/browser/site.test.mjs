import assert from "node:assert/strict";
import fs from "node:fs";
import { after, describe, test } from "node:test";
import { launch, project, serve, visit } from "./harness.mjs";

const PAGES = ["index.html", "means.html", "growth.html", "software.html", "references.html"];
const PHONE = { viewport: { width: 375, height: 700 } };

const book = project({ copies: ["tests/fixtures/html/book", "tests/data/mrw.csv"] });
book.build("--strict");
const served = await serve(book.output, "/courses/growth/");
const browser = await launch();
after(() => browser.close());

const open = (name, use, options) => visit(browser, book.fileUrl, name, use, options);
const isDark = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
const overflow = (page) =>
  page.evaluate(() => document.fonts.ready.then(() => document.documentElement.scrollWidth - document.documentElement.clientWidth));

for (const [place, base] of Object.entries({ "from disk": book.fileUrl, "under a sub-path": served })) {
  describe(place, () => {
    test("next leads through the book, and the contents lead back", () =>
      visit(browser, base, PAGES[0], async (page) => {
        for (const name of PAGES.slice(1)) {
          await page.click("a[rel=next]");
          await page.waitForURL(base + name);
          assert.equal(await page.getAttribute(".site-contents [aria-current]", "href"), name);
        }
        assert.equal(await page.locator("a[rel=next]").count(), 0);
        await page.getByRole("navigation", { name: "Contents" }).getByText("Means and least squares").click();
        await page.waitForURL(`${base}means.html`);
        assert.ok(await page.evaluate(() => document.fonts.load('1em "Libertinus Serif"').then((faces) => faces.length)));
      }));

    test("search loads on first use, and works from the keyboard", () =>
      visit(browser, base, "index.html", async (page, requests) => {
        assert.deepEqual(requests.filter((url) => url.includes("/search/")), []);
        await page.keyboard.press("/");
        await page.keyboard.type("residual");
        await page.getByRole("option").nth(1).waitFor();
        assert.match(await page.getByRole("option", { selected: true }).innerText(), /Residuals sum to zero/);
        await page.keyboard.press("ArrowDown");
        const chosen = await page.getByRole("option", { selected: true }).getAttribute("href");
        assert.equal(chosen, await page.getByRole("option").nth(1).getAttribute("href"));
        await page.keyboard.press("Enter");
        await page.waitForURL(base + chosen);
        await page.waitForFunction(() => CSS.highlights.get("found")?.size > 0);
      }));
  });
}

test("every link within the site leads somewhere", async () => {
  for (const name of PAGES) {
    await open(name, async (page) => {
      const links = await page.$$eval("a[href]", (links) => links.map((link) => link.href));
      for (const url of links.filter((link) => link.startsWith("file:")).map((link) => new URL(link))) {
        const target = fs.readFileSync(url, "utf8");
        assert.ok(!url.hash || target.includes(`id="${decodeURIComponent(url.hash.slice(1))}"`), url.href);
      }
      assert.ok(links.includes(`${book.fileUrl}project.pdf`));
    });
  }
});

test("search ignores case and accents, shows text as text, and opens a folded callout", () =>
  open("means.html", async (page) => {
    await page.getByRole("combobox").fill("NAIVE reader");
    assert.deepEqual(await page.getByRole("option").locator("mark").first().innerText(), "naïve");
    await page.getByRole("combobox").fill("<img src=x> (");
    await page.getByText("No results").waitFor();
    await page.getByRole("combobox").fill("zeppelin");
    await page.getByRole("option").click();
    await page.locator("details[open]").waitFor();
  }));

test("the theme follows the system until it is chosen, and is then set before the page's script runs", () =>
  visit(browser, served, "index.html", async (page) => {
    assert.ok(await isDark(page));
    await page.getByRole("button", { name: "Dark theme" }).click();
    assert.ok(!(await isDark(page)));
    await page.route("**/site.js", (route) => route.fulfill({ body: "", contentType: "text/javascript" }));
    await page.goto(`${served}means.html`);
    assert.ok(!(await isDark(page)));
  }, { colorScheme: "dark" }));

test("the outline follows the scroll", () =>
  open("means.html", async (page) => {
    await page.evaluate(() => document.fonts.ready.then(() => document.getElementById("sec-constant").scrollIntoView()));
    await page.locator(".page-outline [aria-current]", { hasText: "The best constant" }).waitFor();
    await page.keyboard.press("End");
    await page.locator(".page-outline [aria-current]", { hasText: "A long formula" }).waitFor();
  }));

test("no page scrolls sideways at any width", async () => {
  for (const name of PAGES) {
    await open(name, async (page) => {
      for (const width of [320, 375, 768, 1024, 1264, 1440]) {
        await page.setViewportSize({ width, height: 700 });
        await page.evaluate(() => new Promise(requestAnimationFrame));
        assert.equal(await overflow(page), 0, `${name} at ${width} px`);
      }
    });
  }
});

test("six models fit the text's width, with each standard error close under its estimate", () =>
  open("growth.html", async (page) => {
    await overflow(page);
    assert.equal(await page.$eval("#tbl-solow .table-box", (box) => box.scrollWidth - box.clientWidth), 0);
    await page.setViewportSize(PHONE.viewport);
    const heights = await page.$$eval("#tbl-solow tr:has(+ .continues)", (rows) => rows.map((row) => row.offsetHeight));
    assert.ok(Math.max(...heights) < 1.5 * Math.min(...heights), `${heights}`);
  }));

test("on a phone, search fits and a wide table scrolls in its own box", () =>
  open("growth.html", async (page) => {
    await page.locator("#tbl-solow .table-box[tabindex='0']").waitFor();
    await page.getByRole("combobox").fill("squares");
    await page.getByRole("option").first().waitFor();
    assert.equal(await overflow(page), 0);
  }, PHONE));

test("with no script, a phone still has the contents and the outline", () =>
  open("means.html", async (page) => {
    assert.ok(await page.locator(".page-outline a").first().isVisible());
    assert.ok(!(await page.locator(".site-search").isVisible()));
    await page.getByRole("button", { name: "Contents" }).click();
    await page.locator(".site-contents").getByText("Saving and growth").click();
    await page.waitForURL(/growth\.html$/);
  }, { ...PHONE, javaScriptEnabled: false }));

test("the numbers of a column line up on their decimal points", () =>
  open("growth.html", async (page) => {
    const points = await page.$$eval("#tbl-solow tbody td.number", async (cells) => {
      await document.fonts.ready;
      return cells.map((cell) => {
        const range = new Range();
        range.setStart(cell.firstChild, 0);
        range.setEnd(cell.firstChild, cell.firstChild.data.search(/[.)]|$/));
        return { column: cell.cellIndex, x: range.getBoundingClientRect().right };
      });
    });
    assert.ok(points.length > 40);
    for (const { column, x } of points) {
      assert.ok(Math.abs(x - points.find((first) => first.column === column).x) < 0.6, `column ${column}`);
    }
  }));

test("a footnote, citation, equation or theorem shows beside a link to it", () =>
  open("means.html", async (page) => {
    const previews = { "#fn:1": "median", "#ref-mankiw1992": "Empirics", "#eq-split": "(1.1)", "#thm-mean": "nowhere else" };
    for (const [target, hasText] of Object.entries(previews)) {
      await page.locator(`.prose a[href="${target}"]`).first().focus();
      await page.getByRole("tooltip").filter({ hasText }).waitFor();
      await page.keyboard.press("Escape");
      assert.equal(await page.getByRole("tooltip").count(), 0);
    }
  }));

test("a listing can be copied, after a preview server has replaced the text too", () =>
  visit(browser, served, "software.html", async (page) => {
    await page.evaluate(async () => {
      const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      document.querySelector("main").replaceWith(fresh.querySelector("main"));
      document.dispatchEvent(new Event("repgen:updated"));
    });
    await page.getByRole("button", { name: "Copy" }).first().click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^# Least squares.*\ngrowth <- [^]*summary\(fit\)$/);
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("on paper there is only the text, in the light theme", () =>
  open("means.html", async (page) => {
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator(":is(nav, .toolbar):visible").count(), 0);
    assert.ok(!(await isDark(page)));
  }, { colorScheme: "dark" }));

test("every colour of text has a contrast of 4.5 in both themes", async () => {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  for (const colorScheme of ["light", "dark"]) {
    await open("index.html", async (page) => {
      const resolve = (name) => ((document.body.style.color = `var(--${name})`), getComputedStyle(document.body).color);
      const of = async (name) => luminance(await page.evaluate(resolve, name));
      for (const name of ["ink", "muted", "accent", "blue", "green", "amber", "red", "violet"]) {
        const ratio = (await of(name)) / (await of("shade"));
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${name} in the ${colorScheme} theme`);
      }
    }, { colorScheme });
  }
});
