// Chromium, a project in a temporary folder, and a server for what it builds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const repository = fileURLToPath(new URL("../..", import.meta.url));

export const repgen = path.resolve(process.env.REPGEN ?? path.join(repository, "target/debug/repgen"));

export function launch() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = candidates.find((candidate) => fs.existsSync(candidate));
  assert.ok(executablePath, "`chromium` is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A project in a temporary folder, which goes when the tests end. `copies` are files or folders of the repository. */
export function project({ copies = [], files = {} } = {}) {
  const parent = fs.mkdtempSync(path.join(os.tmpdir(), "repgen-"));
  process.on("exit", () => fs.rmSync(parent, { recursive: true, force: true }));
  const folder = path.join(parent, "project");
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  };
  for (const source of copies.map((copy) => path.join(repository, copy))) {
    const target = fs.statSync(source).isDirectory() ? folder : path.join(folder, path.basename(source));
    fs.cpSync(source, target, { recursive: true });
  }
  for (const [name, text] of Object.entries(files)) write(name, text);
  const output = path.join(folder, "_build");
  const build = (...options) => execFileSync(repgen, ["build", ...options], { cwd: folder, stdio: "pipe" });
  return { folder, output, fileUrl: `${pathToFileURL(output)}/`, write, build };
}

/** Serves a folder below `prefix` on the loopback address, and nothing anywhere else. */
export async function serve(folder, prefix) {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = path.join(folder, decodeURIComponent(pathname.slice(prefix.length)) || "index.html");
    if (!pathname.startsWith(prefix) || !fs.existsSync(file)) return response.writeHead(404).end();
    response.setHeader("Content-Type", types[path.extname(file)] ?? "application/octet-stream");
    response.end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${server.address().port}${prefix}`;
}

/**
 * Runs `use(page, requests)` on the page `name` of the site at `base`, in a fresh profile with Playwright's `options`.
 * Fails on a console error, a script error, a missing file or a request beyond the site, which is never sent.
 */
export async function visit(browser, base, name, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const [requests, faults] = [[], []];
  try {
    await context.route(
      (url) => !url.href.startsWith(base),
      (route) => (faults.push(`request beyond the site: ${route.request().url()}`), route.abort()),
    );
    const page = await context.newPage();
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(base + name);
    await use(page, requests);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}
