import { expect, type Page } from "@playwright/test";
import { expectPlaysPast, join, pressPlay, test, video } from "./fixtures";
import { type Clip, writePhoto } from "./venue/clips";
import type { Venue } from "./venue/venue";

// With its index first, a clip plays as far as its bytes have come.
const GOAL: Clip = { name: "goal.mp4", seconds: 40, options: ["-movflags", "+faststart"] };

async function openClip(page: Page, venue: Venue, clip = GOAL) {
  const event = await venue.createEvent();
  const agent = await venue.publish(event, "North stand", clip);
  await join(page, event.join_url);
  await page.locator(".tile").click();
  await expect(page.locator(".stage")).toBeVisible();
  const [item] = await venue.items(event);
  return { event, agent, size: item?.size ?? 0 };
}

for (const failure of ["silence", "reset"] as const) {
  test(`${failure} from the start: the hub takes over, and that is remembered`, async ({ page, venue, wifi }) => {
    await openClip(page, venue);
    Object.assign(wifi, { failure, allowance: 0 });
    await pressPlay(page);
    await expectPlaysPast(page, 0.3);
    const tried = wifi.phoneRequests;
    expect(tried).toBeGreaterThan(0);
    expect(wifi.fromHub).toBeGreaterThan(0);

    await page.reload();
    await pressPlay(page);
    await expectPlaysPast(page, 0.3);
    expect(wifi.phoneRequests).toBe(tried);
  });

  test(`${failure} in mid-play: the hub takes over at the same place`, async ({ page, venue, wifi }) => {
    const { size } = await openClip(page, venue);
    Object.assign(wifi, { failure, allowance: size / 10 });
    const resumedAt = page.locator("video").evaluate(
      (v: HTMLVideoElement) =>
        new Promise<number>((resolve) => {
          v.addEventListener("playing", () => v.currentSrc.endsWith("via=hub") && resolve(v.currentTime));
        }),
    );
    await pressPlay(page);
    await expectPlaysPast(page, 0.3);
    expect(wifi.fromHub).toBe(0);
    const { time } = await video(page);

    expect(await resumedAt).toBeGreaterThanOrEqual(time);
    await expectPlaysPast(page, 6);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a clip whose phone is away can be asked for, and is fetched on its return", async ({ page, venue }) => {
  const { event, agent } = await openClip(page, venue, { name: "goal.mp4", seconds: 10 });
  await page.goto(`/events/${event.id}`);
  await agent.stop();
  await expect.poll(async () => (await venue.items(event))[0]?.available).toBe(false);
  await page.reload();
  await page.getByText("Phone away").click();
  await page.getByRole("button", { name: "Ask for it" }).click();
  await expect(page.locator(".viewer").getByRole("status")).toContainText("It has been asked for");

  venue.startAgent(event, "North stand");
  await pressPlay(page); // which comes with no reload
  await expectPlaysPast(page, 0.3);
  await expect.poll(async () => (await venue.items(event))[0]?.copies).toHaveLength(2);
  await page.reload();
  await expect(page.getByText("On the server", { exact: true })).toBeVisible();
});

test("a phone that leaves while its page is open is explained", async ({ page, venue }) => {
  const { agent } = await openClip(page, venue, { name: "goal.mp4" });
  await agent.stop();
  await pressPlay(page);
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(page.getByText("The phone that holds this is away")).toBeVisible();
});

const HEVC: Clip = { name: "hevc.mp4", seconds: 6, options: ["-c:v", "libx265", "-x265-params", "log-level=none"] };

for (const boasts of [false, true]) {
  test(`HEVC plays as a rendition in a browser that ${boasts ? "claims" : "lacks"} it`, async ({ page, venue }) => {
    if (boasts) await page.addInitScript(() => (HTMLMediaElement.prototype.canPlayType = () => "probably"));
    await openClip(page, venue, HEVC);
    await pressPlay(page);
    await expect.poll(async () => (await video(page)).width).toBe(320);
    await expectPlaysPast(page, 0.3);
    await expect(page.locator("video")).toHaveAttribute("src", /rendition$/);
    await expect(page.locator(".viewer-notes .note:visible")).toHaveCount(0);
  });
}

test("a rendition shows its progress, and a file that cannot be converted is explained", async ({ page, venue }) => {
  await openClip(page, venue, HEVC);
  let answer: object = { status: 503, json: { detail: "the hub is converting this item", progress: 0.4 } };
  await page.route("**/rendition", (route) => route.fulfill(answer));
  await pressPlay(page);
  await expect(page.getByRole("progressbar")).toHaveJSProperty("value", 0.4);
  answer = { status: 422, json: { detail: "the hub cannot decode this item's picture or sound" } };
  await expect(page.getByRole("alert")).toContainText("could not convert it");
});

test("a video that keeps stalling goes over to the low rendition, and can go back", async ({ page, venue }) => {
  const noisy = ["-vf", "noise=alls=30:allf=t", "-qp", "18", "-movflags", "+faststart"];
  const { size } = await openClip(page, venue, { name: "goal.mp4", seconds: 20, options: noisy });
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, uploadThroughput: -1, downloadThroughput: size / 20 / 2 };
  await network.send("Network.emulateNetworkConditions", slow);
  await pressPlay(page);
  await expect(page.locator("video")).toHaveAttribute("src", /size=low$/, { timeout: 60_000 });
  await expectPlaysPast(page, (await video(page)).time);

  await network.send("Network.emulateNetworkConditions", { ...slow, downloadThroughput: -1 });
  const { time } = await video(page);
  await page.getByRole("button", { name: "Less data", pressed: true }).click();
  await expect(page.locator("video")).toHaveAttribute("src", /via=hub$/);
  expect((await video(page)).time).toBeGreaterThanOrEqual(time);
  await expectPlaysPast(page, time);
});

test("a photo stays on its phone until it is asked for", async ({ page, venue, wifi }) => {
  const event = await venue.createEvent();
  writePhoto(venue.folder("North stand", "dir"), "crowd.jpg");
  venue.startAgent(event, "North stand");
  await expect.poll(() => venue.items(event)).toHaveLength(1);
  await join(page, event.join_url);
  await page.locator(".tile").click();
  await expect(page.locator(".stage-photo > img")).toHaveJSProperty("naturalWidth", 320);
  expect(wifi.fromHub + wifi.phoneRequests).toBe(0);
  await page.getByRole("link", { name: "Show the full photo" }).click();
  await expect(page.getByAltText("Photo by North stand")).toHaveJSProperty("naturalWidth", 1280);
});
