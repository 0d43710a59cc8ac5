import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { expectPlaysPast, join, pressPlay, test, video } from "./fixtures";
import { minutesAgo, writePhoto } from "./venue/clips";
import { writeLivePhoto } from "./venue/live-photo";
import { ADMIN_TOKEN, type Venue } from "./venue/venue";
import { LAN_NAME } from "./venue/wifi";

/** Has a phone publish a photo and two clips, and returns their ids in the order of the grid. */
async function publish(venue: Venue) {
  const event = await venue.createEvent();
  writePhoto(venue.folder("North stand", "dir"), "crowd.jpg");
  const goal = { name: "goal.mp4", seconds: 20, start: minutesAgo(5), options: ["-movflags", "+faststart"] };
  await venue.publish(event, "North stand", goal, { name: "early.mp4", start: minutesAgo(9) });
  await expect.poll(() => venue.items(event)).toHaveLength(3);
  const [photo, clip, last] = (await venue.items(event)).map((it) => it.id);
  return { event, photo, clip, last };
}

async function expectShows(page: Page, id: string | undefined): Promise<void> {
  await expect(page.locator(".viewer.scripted:not([aria-busy])")).toHaveAttribute("data-id", `${id}`);
  await expect(page).toHaveURL(new RegExp(`/items/${id}$`));
}

async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // Guests' clips have no subtitles to offer.
    const { violations } = await new AxeBuilder({ page }).disableRules("video-caption").setLegacyMode().analyze();
    expect.soft(violations.flatMap((v) => v.nodes.map((node) => `${v.id}: ${node.html}`))).toEqual([]);
  }
}

type Spot = [x: number, y: number];

/** Moves each finger from one spot to another, and lifts them. */
async function touch(page: Page, ...fingers: [from: Spot, to: Spot][]): Promise<void> {
  const screen = await page.context().newCDPSession(page);
  for (const part of [0, 0.25, 0.5, 1]) {
    const touchPoints = fingers.map(([[x, y], [toX, toY]], id) => ({
      id,
      x: x + (toX - x) * part,
      y: y + (toY - y) * part,
    }));
    await screen.send("Input.dispatchTouchEvent", { type: part ? "touchMove" : "touchStart", touchPoints });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const swipe = (page: Page, x: number, y: number) =>
  touch(page, [
    [195 - x, 300 - y],
    [195 + x, 300 + y],
  ]);

test("at 1440 px, keys step through the grid, and only what is played is pulled", async ({ page, venue, wifi }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  const { event, photo, clip, last } = await publish(venue);
  await join(page, event.join_url);
  await page.locator(".tile").first().click();
  await expectShows(page, photo);
  await expect(page.getByRole("link", { name: "Previous item" })).toBeHidden();
  for (const [key, id] of [
    ["ArrowRight", clip],
    ["ArrowRight", last],
    ["ArrowRight", last],
    ["ArrowLeft", clip],
  ]) {
    await page.keyboard.press(`${key}`);
    await expectShows(page, id);
  }
  expect([wifi.fromHub, wifi.phoneRequests], "flicking costs the phone nothing").toEqual([0, 0]);
  await expectAccessible(page);

  await page.keyboard.press("Space");
  await expectPlaysPast(page, 0.3);
  await page.keyboard.press("f");
  await expect(page.getByRole("button", { name: "Favourite", pressed: true })).toBeVisible();
  await expectPlaysPast(page, (await video(page)).time);
  const curve = await page.locator(".curve svg").boundingBox();
  await page.mouse.click((curve?.x ?? 0) + (curve?.width ?? 0) * 0.6, (curve?.y ?? 0) + 20);
  expect((await video(page)).time).toBeGreaterThan(11.5);
  await expectPlaysPast(page, 12);
  await expect(page.locator(".curve")).toHaveAttribute("style", /--played: [6-9]\d/);

  const player = await page.locator("video").elementHandle();
  await page.getByRole("link", { name: "Next item" }).click();
  await expectShows(page, last);
  await expect(page.getByRole("link", { name: "Next item" })).toBeHidden();
  expect(await player?.evaluate((v: HTMLVideoElement) => v.networkState), "it holds no connection").toBe(0);

  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(`/events/${event.id}`);
  await expect(page.locator(`a[href="/items/${last}"]`)).toBeFocused();
  await page.goForward();
  await expectShows(page, last);
  await page.reload();
  await expectShows(page, last);
  await page.keyboard.press("ArrowLeft");
  await expectShows(page, clip);
  await expect(page.getByRole("button", { name: "Favourite", pressed: true })).toBeVisible();
  await page.goBack();
  await expect(page.locator(".tile")).toHaveCount(3);

  await page.locator(".tile").first().click();
  await expectShows(page, photo);
  await fetch(`${venue.url}/api/v1/items/${photo}`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  await expectShows(page, clip);
});

test("on a phone, fingers step, zoom and close, and a guest reports an item", async ({ page, venue, wifi }) => {
  const { event, photo, clip } = await publish(venue);
  await join(page, event.join_url);
  await page.locator(".tile").nth(1).click();
  await expectShows(page, clip);
  await swipe(page, 100, 0);
  await expectShows(page, photo);
  expect(wifi.fromHub).toBe(0);

  await touch(
    page,
    [
      [170, 400],
      [95, 400],
    ],
    [
      [220, 400],
      [295, 400],
    ],
  );
  await expect(page.locator(".stage-photo")).toHaveAttribute("style", /scale\((4|3\.9)/);
  await expect(page.getByAltText("Photo by North stand")).toHaveJSProperty("naturalWidth", 1280);
  await swipe(page, -100, 0);
  await expect(page.locator(".stage-photo")).toHaveAttribute("style", /translate\(-[12]\d\d/);
  await page.keyboard.press("Escape");
  await expect(page.locator(".stage-photo")).toHaveAttribute("style", /scale\(1\)/);
  await expectShows(page, photo);

  await page.getByText("Report to the organisers").click();
  await expectAccessible(page);
  await page.getByLabel("It is not from this event").check();
  await page.getByRole("button", { name: "Send the report" }).click();
  await expect(page.locator("#report")).toContainText("will decide whether to hide the item");
  await expect(page.locator("#report")).toBeFocused();

  await page.goBack();
  await expect(page.locator(".viewer")).toHaveCount(0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.locator(".tile").first().click();
  await expectShows(page, photo);
  await swipe(page, 0, -80);
  await expect(page.getByRole("heading", { name: "Quality" })).toBeInViewport();
  await swipe(page, 0, 80);
  await expect(page.locator(".viewer")).toHaveJSProperty("scrollTop", 0);
  await swipe(page, 0, 80);
  await expect(page).toHaveURL(`/events/${event.id}`);
});

test("over plain HTTP, an organiser shares a clip with an outsider, and withdraws it", async ({
  page,
  venue,
  wifi,
}) => {
  const { event, clip, last } = await publish(venue);
  const lan = venue.url.replace("127.0.0.1", LAN_NAME);
  await page.goto(`${lan}/signin/${ADMIN_TOKEN}`);
  await page.goto(`${lan}/events/${event.id}`);
  await page.locator(".tile").nth(1).click();
  await page.getByRole("link", { name: "Share" }).click();
  await page.getByLabel("Link for anyone, lasting").selectOption("1 day");
  await page.getByRole("button", { name: "Make a link" }).click();
  const link = await page.getByLabel("Your new link").inputValue();
  await page.getByRole("button", { name: "Copy the new link" }).click();
  await expect(page.getByText("Link copied")).toBeVisible();
  await expectAccessible(page);

  // The cookie is for the hub's other name, so here the browser is a stranger.
  const outsider = await page.context().newPage();
  const referrers: string[] = [];
  outsider.on("request", async (request) => referrers.push((await request.allHeaders()).referer ?? ""));
  await outsider.goto(link);
  await pressPlay(outsider);
  await expectPlaysPast(outsider, 0.3);
  await expectAccessible(outsider);
  expect(referrers.filter((referrer) => referrer.includes("/shared/"))).toEqual([]);
  expect(wifi.phoneRequests).toBe(0);

  await page.getByRole("button", { name: "Withdraw" }).click();
  await expect(page.locator(".viewer-links")).toHaveCount(0);
  await outsider.reload();
  await expect(outsider.getByText("expired or was withdrawn")).toBeVisible();

  await page.getByRole("button", { name: "Hide" }).click();
  await expect(page.getByText("Hidden by an organiser")).toBeVisible();
  await expectShows(page, clip);
  await page.getByText("Delete…").click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expectShows(page, last);
});

test("a Live Photo is one item, which moves on a press or a button", async ({ page, venue, wifi }) => {
  const event = await venue.createEvent();
  writeLivePhoto(venue.folder("North stand", "dir"));
  venue.startAgent(event, "North stand");
  await expect.poll(() => venue.items(event)).toMatchObject([{ name: "live.jpg" }]);
  await join(page, event.join_url);
  const motion = page.locator("video");
  await expect(async () => {
    await page.goto(`/items/${(await venue.items(event))[0]?.id}`);
    await expect(motion).toHaveCount(1, { timeout: 100 });
  }).toPass();
  await expect(page.locator(".viewer.scripted")).toBeVisible();
  expect(wifi.fromHub + wifi.phoneRequests).toBe(0);

  await page.mouse.move(195, 400);
  await page.mouse.down();
  await expect(motion).toBeVisible();
  await page.mouse.up();
  await expect(motion).toBeHidden();

  await page.getByRole("link", { name: "Live", exact: true }).click();
  await expect(motion).toBeVisible();
  await expect(motion).toHaveJSProperty("videoWidth", 320);
  await expect(motion).toBeHidden();
});
