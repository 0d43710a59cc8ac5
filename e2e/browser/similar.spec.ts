import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { join, test } from "./fixtures";
import { inspect } from "./looks";
import { writePhoto } from "./venue/clips";
import { Gallery } from "./venue/gallery";

test("a burst stacks, and a picture finds its like", async ({ page, venue }) => {
  const gallery = new Gallery(venue, await venue.createEvent());
  const panned = (by: number) => writePhoto(venue.folder("files"), `${by}.jpg`, `mandelbrot,crop=600:450:${by}:0`);
  const burst = [panned(0), panned(2), panned(4)];
  await join(page, gallery.event.join_url);
  await gallery.upload(writePhoto(venue.folder("files"), "bars.jpg"));
  for (const path of burst) await gallery.upload(path);

  const [tiles, stack] = [page.locator(".tile"), page.getByRole("link", { name: "Open the stack" })];
  await expect(stack).toHaveText(/3$/);
  await expect(tiles).toHaveCount(2);
  await inspect(page, "stacked");
  await stack.click();
  await expect(tiles).toHaveCount(3);
  await page.goBack();
  await expect(tiles).toHaveCount(2);

  await page.getByText("Select", { exact: true }).click();
  await page.getByRole("checkbox", { name: "and 2 like it" }).check();
  await expect(page.locator("#zip output")).toHaveText("3 selected");
  // While the reader is busy the grid is not refilled, so the next best must take the front's place.
  await gallery.send("DELETE", `/items/${await page.locator(".stacked").getAttribute("data-id")}`);
  await expect(stack).toHaveText(/2$/);
  await expect(page.locator("#zip output")).toHaveText("2 selected");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const zip = readFileSync(await (await download).path(), "latin1");
  expect(new Set(zip.match(/[024]\.jpg/g)).size).toBe(2);
  await page.keyboard.press("Escape");

  await page.locator(".stacked .tile").click();
  await page.getByRole("link", { name: "Details" }).click();
  await page.getByRole("link", { name: "More like this" }).click();
  const under = (name: string) => page.locator("section", { has: page.getByRole("heading", { name }) }).locator("li");
  await expect(under("Nearly the same")).toHaveCount(1);
  await expect(under("Perhaps unrelated")).toHaveCount(1);
  await inspect(page, "more-like-this");

  await page.getByRole("link", { name: "Browse" }).click();
  await page.getByRole("link", { name: "By example" }).click();
  await page.getByLabel("A photo, clip or sound").setInputFiles(panned(12));
  await page.getByRole("button", { name: "Find similar" }).click();
  await expect(under("Nearly the same")).toHaveCount(2);
  await inspect(page, "by-example");
});
