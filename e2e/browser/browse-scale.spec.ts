import { expect, type Page } from "@playwright/test";
import { join, test } from "./fixtures";
import { minutesAgo } from "./venue/clips";
import { Gallery } from "./venue/gallery";

/** Returns the first tile on the screen, and where it is. */
function topTile(page: Page) {
  return page.locator("#grid > [data-id]").evaluateAll((tiles) => {
    const tile = tiles.find((li) => li.getBoundingClientRect().bottom > 0);
    return { id: tile?.dataset.id, y: Math.round(tile?.getBoundingClientRect().top ?? 0) };
  });
}

test("the page is light, and scrolls 10,000 items with a bounded DOM", async ({ page, venue }, info) => {
  test.slow();
  const gallery = new Gallery(venue, await venue.createEvent());
  await gallery.multiply(await gallery.add({ name: "goal.mp4", start: minutesAgo(5) }), 9999);
  const assets = new Map<string, Promise<number>>();
  let [previews, refused] = [0, 0];
  page.on("response", (answer) => {
    const url = answer.url();
    if (/\.(js|css)$/.test(url) && !assets.has(url)) {
      assets.set(
        url,
        answer
          .request()
          .sizes()
          .then((sizes) => sizes.responseBodySize),
      );
    }
    if (url.endsWith("/thumbnail")) previews++;
    if (answer.status() === 429) refused++;
  });
  await join(page, gallery.event.join_url);
  await expect(page.locator("#total")).toHaveText("10,000 items");
  await expect(page.locator(".when").first()).toBeVisible();
  await page.waitForLoadState("networkidle");
  const weight = (await Promise.all(assets.values())).reduce((sum, size) => sum + size);
  expect(weight).toBeGreaterThan(10_000);
  expect(weight, "compressed script and style").toBeLessThanOrEqual(120_000);

  // Flung to the end, again and again, until there is no more.
  const oldest = Date.parse((await venue.items(gallery.event))[0]?.start ?? "") - 9999 * 500;
  const elements = await page.evaluate(async (oldest) => {
    let most = 0;
    while (!document.querySelector(`[data-start="${oldest}"]`)) {
      scrollBy(0, 20_000);
      await new Promise(requestAnimationFrame);
      most = Math.max(most, document.querySelectorAll("*").length);
    }
    return most;
  }, oldest);
  info.annotations.push({
    type: "measured",
    description: `${weight} bytes, ${elements} elements, ${previews} previews`,
  });
  expect(elements).toBeLessThan(1000);
  expect(previews, "previews that flew past are not fetched").toBeLessThan(1500);
  await expect(page.locator(".tile img").last()).toHaveJSProperty("naturalWidth", 320);

  await page.mouse.wheel(0, -5000);
  await expect(page.locator(`[data-start="${oldest}"]`)).toHaveCount(0);
  await page.locator(".tile").nth(8).focus();
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".tile:focus")).toBeInViewport({ ratio: 0.9 });
  const [place, focused] = [await topTile(page), (await page.locator(".tile:focus").getAttribute("href")) ?? ""];

  await test.step("the viewer closes on the same place", async () => {
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(focused);
    await page.keyboard.press("Escape");
    await expect(page.locator(".tile:focus")).toHaveAttribute("href", focused);
    expect(await topTile(page)).toEqual(place);
  });

  await test.step("so does Back from another page", async () => {
    await page.goto("/");
    await page.goBack();
    await expect.poll(() => topTile(page)).toEqual(place);
  });

  await test.step("what comes and goes moves nothing", async () => {
    await gallery.send("DELETE", focused);
    await expect(page.locator(".gap")).toHaveText("Removed");
    await gallery.add({ name: "whistle.mp4" });
    await expect(page.getByRole("button", { name: "1 new" })).toBeVisible();
    expect(await topTile(page)).toEqual(place);
    await page.getByRole("button", { name: "1 new" }).click();
    await expect(page.locator(".tile").first()).toContainText("whistle.mp4");
    await expect(page.locator(".tile").first()).toBeInViewport();
  });

  await test.step("nor does a script that comes late", async () => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/browse-*.js", (route) => held.then(() => route.continue()));
    await page.goto(`${page.url()}?kind=video`, { waitUntil: "domcontentloaded" });
    await page.evaluate(() => scrollTo(0, 2000));
    const early = await topTile(page);
    release();
    await expect(page.locator("#brush")).toBeVisible();
    expect(await topTile(page)).toEqual(early);
  });
  expect(refused).toBe(0);
});
