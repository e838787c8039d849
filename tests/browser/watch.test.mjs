// The preview in a real browser: edit, see the change, break it, see the error, mend it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { launch, project, repgen, visit } from "./harness.mjs";

const filler = Array.from({ length: 80 }, (_, number) => `Paragraph ${number}, with $x_{${number}}$.`).join("\n\n");
const chapter = (last, title = "Draft") => `---\ntitle: ${title}\n---\n\n${filler}\n\n${last}\n\n${filler}\n`;

test("the page follows each save, keeps its place, and shows an error until it is mended", async (context) => {
  const { folder, write } = project({ files: { "chapter.md": chapter("First words.") } });
  const watcher = spawn(repgen, ["watch", "chapter.md", "--port", "0", "--to", "html"], { cwd: folder, stdio: "pipe" });
  context.after(() => watcher.kill());
  const [base] = String(await once(watcher.stdout, "data")).match(/http:\S+/);
  const browser = await launch();
  context.after(() => browser.close());

  await visit(browser, base, "", async (page) => {
    const shows = (text) => page.getByText(text).first().waitFor();
    const error = page.locator("#repgen-error");
    await page.evaluate(() => document.fonts.ready.then(() => scrollTo({ top: 2000, behavior: "instant" })));

    write("chapter.md", chapter("Second words."));
    await shows("Second words.");
    assert.equal(await page.evaluate(() => scrollY), 2000);

    await page.evaluate(() => (window.notReloaded = true));
    write("chapter.md", chapter("Second words.\n\nA third paragraph, and `= 6 * 7`."));
    await shows("A third paragraph, and 42.");
    assert.equal(await page.evaluate(() => window.notReloaded), true);

    write("chapter.md", chapter("Broken `= sqrt(nothing)`."));
    assert.match(await error.innerText(), /chapter\.md:165:\d+[^]*Broken `= sqrt\(nothing\)`\./);
    await shows("A third paragraph, and 42.");

    write("chapter.md", chapter("Mended words."));
    await shows("Mended words.");
    assert.equal(await error.count(), 0);
    assert.equal(await page.getByText("A third paragraph").count(), 0);

    write("chapter.md", chapter("Mended words.", "Final"));
    await page.waitForFunction(() => document.title.includes("Final") && Math.abs(scrollY - 2000) < 5);
  });
});
