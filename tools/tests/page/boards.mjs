// boards.mjs PAGE CHROMIUM PACKAGES: tries the page of page.bats as a reader would.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [path, executablePath, packages] = process.argv.slice(2);
const { chromium } = createRequire(`${packages}/`)("playwright-core");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const address = pathToFileURL(path).href;
const problems = [];

async function open(options) {
  const page = await (await browser.newContext(options)).newPage();
  page.on("request", (request) => request.url() === address || request.url().startsWith("data:") || problems.push(request.url()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(address);
  return { page, lesson: page.locator("#lessons .board").first(), puzzle: page.locator("#puzzles .board").first() };
}

const square = (board, name) => board.locator(`[title=${name}]`);
const pieceOn = (board, name) => square(board, name).textContent();
const shownMove = (board) => board.locator(".shown").textContent();

{
  const { page, lesson, puzzle } = await open({});
  assert.equal(await lesson.locator(".squares span").first().getAttribute("title"), "h1", "Black sits at the bottom");
  await lesson.getByRole("button", { name: "Next" }).click();
  assert.equal(await pieceOn(lesson, "f6"), "♞");
  await page.keyboard.press("ArrowRight");
  assert.equal(await shownMove(lesson), "4. Qxf7#");
  await page.keyboard.press("ArrowDown");
  assert.equal(await shownMove(lesson), "3... g6");
  await page.keyboard.press("Home");
  assert.equal(await pieceOn(lesson, "g6"), "");
  await lesson.getByText("4. Qxf7#").click();
  assert.equal(await pieceOn(lesson, "f7"), "♛");

  await puzzle.press("End");
  assert.equal(await puzzle.locator(".line").isVisible(), false);
  assert.equal(await pieceOn(puzzle, "e2"), "♜");
  for (const name of ["e2", "e7"]) await square(puzzle, name).click();
  assert.match(await puzzle.getByRole("status").textContent(), /not it/);
  assert.equal(await puzzle.locator(".line").isVisible(), false);
  for (const name of ["e2", "e8", "e1", "e8"]) await square(puzzle, name).click();
  assert.equal(await puzzle.getByRole("status").textContent(), "Solved.");
  assert.equal(await puzzle.locator(".line").isVisible(), true);
}
{
  const { page, lesson, puzzle } = await open({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  await lesson.getByRole("button", { name: "End" }).tap();
  assert.equal(await shownMove(lesson), "4. Qxf7#");
  for (const name of ["e2", "e8"]) await square(puzzle, name).tap();
  assert.match(await puzzle.getByRole("status").textContent(), /Right/);
}
{
  const { lesson, puzzle } = await open({ javaScriptEnabled: false });
  assert.equal(await pieceOn(lesson, "h5"), "♛");
  assert.ok((await lesson.locator(".squares").boundingBox()).height > 250);
  assert.equal(await puzzle.locator(".line").isVisible(), false);
  await puzzle.getByText("Show the answer").click();
  assert.equal(await puzzle.locator(".line").isVisible(), true);
}

await browser.close();
assert.deepEqual(problems, []);
