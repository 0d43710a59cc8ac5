import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { join, test } from "./fixtures";
import { minutesAgo, NORTH_STAND, SOUTH_STAND } from "./venue/clips";
import { Gallery } from "./venue/gallery";
import { type Venue, ZONE } from "./venue/venue";
import { LAN_NAME } from "./venue/wifi";

const HOSTILE = `"><img src=x onerror=alert(1)>`;

async function threeClips(venue: Venue): Promise<Gallery> {
  const gallery = new Gallery(venue, await venue.createEvent());
  await gallery.add({ name: "goal.mp4", start: minutesAgo(1), place: NORTH_STAND });
  await gallery.add({ name: "save.mp4", start: minutesAgo(30), place: SOUTH_STAND });
  await gallery.add({ name: "anthem.mp4", start: minutesAgo(60), place: NORTH_STAND });
  return gallery;
}

async function expectShown(page: Page, ...names: string[]): Promise<void> {
  await expect(page.locator(".tile b")).toHaveText(names.map((name) => `${name}.mp4`));
  await expect(page.locator("#grid")).not.toHaveAttribute("aria-busy");
}

async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect.soft(violations.flatMap((v) => v.nodes.map((node) => `${v.id}: ${node.html}`))).toEqual([]);
  }
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
}

/** Returns the point that is a fraction of the way across an element. */
async function across(element: Locator, fraction: number) {
  const box = await element.boundingBox();
  if (!box) throw new Error("it is not on the page");
  return { x: box.x + box.width * fraction, y: box.y + box.height / 2 };
}

async function drag(page: Page, from: { x: number; y: number }, to: { x: number; y: number }): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

const lift = (page: Page) => page.getByRole("link", { name: "Remove the filter" }).click();

test.describe("on a phone, over plain HTTP", () => {
  test.use({ hasTouch: true });

  test("a guest narrows by touch, picks some, and hears what changes", async ({ page, context, venue }) => {
    const gallery = await threeClips(venue);
    const event = `/events/${gallery.event.id}`;
    await join(page, gallery.event.join_url.replace("127.0.0.1", LAN_NAME));
    await expect(page.locator("#brush")).toBeVisible();

    const [touch, track] = [await context.newCDPSession(page), page.locator("#brush .track")];
    for (const [type, fraction] of [
      ["touchStart", 0.3],
      ["touchMove", 0.5],
      ["touchMove", 0.7],
    ] as const) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [await across(track, fraction)] });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expectShown(page, "save");
    await lift(page);
    await expectShown(page, "goal", "save", "anthem");

    await page.getByText("Select", { exact: true }).click();
    await page.getByRole("button", { name: "All", exact: true }).click();
    await page.locator(".pick").nth(1).uncheck();
    await expect(page.locator("#zip")).toContainText("2 selected");
    await expectAccessible(page);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download" }).click();
    const zip = Buffer.concat(await (await (await download).createReadStream()).toArray());
    expect(["goal", "save", "anthem"].filter((name) => zip.includes(`${name}.mp4`))).toEqual(["goal", "anthem"]);
    await page.getByRole("button", { name: "Stop selecting" }).click();

    const id = await gallery.add({ name: "whistle.mp4", start: minutesAgo(0) });
    await expectShown(page, "whistle", "goal", "save", "anthem");
    await gallery.send("PATCH", `/items/${id}`, { caption: HOSTILE });
    await expect(page.locator(".tile b").first()).toHaveText(HOSTILE);
    await gallery.send("PUT", `${event}/call`, { text: HOSTILE });
    await expect(page.locator("#call")).toContainText(HOSTILE);
    await expect(page.getByRole("link", { name: "Send yours" })).toHaveAttribute("href", `${event}/upload`);
    await gallery.send("DELETE", `${event}/call`);
    await expect(page.locator("#call")).toBeHidden();

    await gallery.send("PATCH", event, { upload_only: true, reveal: new Date(Date.now() + 5000) });
    await expect(page.getByText("For now you see only your own items.")).toBeVisible();
    await expectShown(page);
    await expect(page.locator(".tile"), "the reveal comes by itself").toHaveCount(4);
    await expect(page.getByText("For now you see only")).toBeHidden();
  });

  test("near me is the guest's section, or else a spot that they tap", async ({ page, context, venue }) => {
    const gallery = await threeClips(venue);
    const sections = [{ id: "south", name: "South stand", ...SOUTH_STAND, radius: 50 }];
    await gallery.send("PATCH", `/events/${gallery.event.id}`, { sections });
    const joinURL = gallery.event.join_url.replace("127.0.0.1", LAN_NAME);
    await join(page, joinURL);
    await page.getByRole("button", { name: "Near me" }).click();
    await expect(page.getByText("Tap your spot on the map.")).toBeVisible();
    await page.locator("#map-panel > div").tap({ position: { x: 300, y: 60 } });
    await expect(page).toHaveURL(/lat=.*radius=/);

    await context.clearCookies();
    await join(page, `${joinURL}?section=south`);
    await page.getByRole("button", { name: "Near me" }).click();
    await expectShown(page, "save");
    await expect(page.locator(".lift")).toContainText("In South stand");
  });
});

test("on a laptop, every control changes the URL and none loads a page", async ({ page, context, venue }) => {
  const gallery = await threeClips(venue);
  await page.setViewportSize({ width: 1440, height: 900 });
  await context.grantPermissions(["geolocation"]);
  await context.setGeolocation({ latitude: NORTH_STAND.lat, longitude: NORTH_STAND.lon });
  await join(page, gallery.event.join_url);
  const [track, bars] = [page.locator("#brush .track"), page.locator("#brush path")];
  await expect(track).toBeVisible();
  let loads = 0;
  page.on("load", () => loads++);
  const whole = (await bars.getAttribute("d")) ?? "";
  const began = (await venue.items(gallery.event)).map((it) => it.start).sort()[0];
  const there = new Date(began ?? "").toLocaleTimeString("en-GB", { timeZone: ZONE, timeStyle: "short" });
  await expect(page.locator(".when").first(), "times are the event's").toContainText(there);

  await drag(page, await across(track, 0.3), await across(track, 0.7));
  await expectShown(page, "save");
  await expect(bars, "the timeline still shows the whole event").toHaveAttribute("d", whole);
  await page.getByRole("slider", { name: "From when" }).press("Home");
  await expectShown(page, "save", "anthem");
  await page.goBack();
  await expectShown(page, "goal", "save", "anthem");

  await page.getByRole("link", { name: "Last 5 minutes" }).click();
  await expectShown(page, "goal");
  await lift(page);
  await page.getByRole("searchbox").fill("anth");
  await expectShown(page, "anthem");
  await lift(page);
  await page.getByRole("slider", { name: "Lowest quality" }).press("End");
  await expect(page).toHaveURL(/\?min_quality=100$/);
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByRole("link", { name: "Show everything" }).click();

  await expectShown(page, "goal", "save", "anthem");
  await page.getByText("Filters").click();
  await page.getByLabel("Latitude").fill("40");
  await page.getByRole("button", { name: "Show matches" }).click();
  await expect(page.getByRole("alert")).toContainText("is needed with lat");
  await page.getByRole("link", { name: "Clear" }).click();
  await expectShown(page, "goal", "save", "anthem");
  await page.getByText("Filters").click();

  await page.getByRole("button", { name: "Map" }).click();
  await page.getByRole("button", { name: "Near me" }).click();
  await expectShown(page, "goal", "anthem");
  await expectAccessible(page);
  const map = page.locator("#map-panel > div");
  const asked = (name: string) => Number(new URL(page.url()).searchParams.get(name));
  await drag(page, await across(map.getByTitle("Resize the circle"), 0.5), await across(map, 0.02));
  await expect.poll(() => asked("radius")).toBeGreaterThan(100);
  expect(asked("lon")).toBe(NORTH_STAND.lon);
  await drag(page, await across(map.getByTitle("Move the circle"), 0.5), await across(map, 0.3));
  await expect.poll(() => asked("lon")).toBeLessThan(NORTH_STAND.lon);
  expect(loads).toBe(0);

  await page.goto(`/events/${gallery.event.id}?lat=${SOUTH_STAND.lat}&lon=${SOUTH_STAND.lon}&radius=50`);
  await expectShown(page, "save");
});
