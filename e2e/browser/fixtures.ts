import { test as base, expect, type Page } from "@playwright/test";
import { Venue } from "./venue/venue";
import { WiFi } from "./venue/wifi";

/** Gives each test a hub of its own, and a browser that reaches it only through a WiFi. */
export const test = base.extend<{ venueNet: string; venue: Venue; wifi: WiFi }>({
  venueNet: ["127.0.0.0/8", { option: true }],

  venue: async ({ venueNet }, use, info) => {
    const venue = new Venue();
    try {
      await venue.open(venueNet);
      await use(venue);
    } finally {
      await info.attach("hub and agents", { body: await venue.close() });
    }
  },

  wifi: async ({ venue }, use) => {
    const wifi = new WiFi();
    wifi.hubPort = new URL(venue.url).port;
    await use(wifi);
    wifi.close();
  },

  context: async ({ browser, wifi, venue }, use) => {
    const context = await browser.newContext({ baseURL: venue.url, proxy: { server: await wifi.listen() } });
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    context.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    await use(context);
    await context.close();
    expect(faults).toEqual([]);
  },
});

export async function join(page: Page, joinURL: string, name = "Row F"): Promise<void> {
  await page.goto(joinURL);
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page).toHaveURL(/\/events\/\w+$/);
}

export async function upload(page: Page, files: Parameters<Page["setInputFiles"]>[1]): Promise<void> {
  if (!page.url().endsWith("/upload")) await page.getByRole("link", { name: "Add", exact: true }).click();
  await page.waitForLoadState("networkidle"); // with script, the form is its by then
  await page.getByLabel("Photos, videos or sound").setInputFiles(files);
  await page.getByRole("button", { name: /^Upload/ }).click();
}

/** Returns what the page's video is doing. */
export function video(page: Page) {
  return page.locator("video").evaluate((v: HTMLVideoElement) => ({
    time: v.currentTime,
    width: v.videoWidth,
    frames: v.getVideoPlaybackQuality().totalVideoFrames,
  }));
}

export async function pressPlay(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Play" }).click();
}

/** Waits until the video has played past a second, and is still decoding pictures. */
export async function expectPlaysPast(page: Page, second: number): Promise<void> {
  const often = { intervals: [100] };
  await expect.poll(async () => (await video(page)).time, often).toBeGreaterThan(second);
  const before = await video(page);
  expect(before.width).toBe(320);
  await expect.poll(async () => (await video(page)).time, often).toBeGreaterThan(before.time + 0.2);
  await expect.poll(async () => (await video(page)).frames, often).toBeGreaterThan(before.frames);
}

/** Plays a long clip from its start, and then from further on than a test could wait for. */
export async function expectPlaysAndSeeks(page: Page): Promise<void> {
  await pressPlay(page);
  await expectPlaysPast(page, 0.3);
  await page.locator("video").evaluate((v: HTMLVideoElement) => {
    v.currentTime = 30;
  });
  await expectPlaysPast(page, 30.3);
}
