import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { join, test } from "./fixtures";
import { inspect, scan } from "./looks";
import { writeClip, writePhoto } from "./venue/clips";
import { ADMIN_TOKEN, type Venue } from "./venue/venue";

const HOSTILE = "<img src=x onerror=alert(1)>";

function secondsAgo(seconds: number): Date {
  return new Date((Math.floor(Date.now() / 1000) - seconds) * 1000);
}

async function openDesk(page: Page, venue: Venue, width: number) {
  const event = await venue.createEvent();
  await page.setViewportSize({ width, height: 900 });
  await page.goto(`/signin/${ADMIN_TOKEN}`);
  await page.goto(`/events/${event.id}`);
  await page.getByRole("link", { name: "Desk" }).click();
  const wall = await page.context().newPage();
  await wall.setViewportSize({ width: 960, height: 540 });
  return { event, wall };
}

async function expectPlaying(wall: Page, guest: string): Promise<void> {
  const time = () => wall.locator("video").evaluate((v: HTMLVideoElement) => v.videoWidth && v.currentTime);
  await expect(wall.locator(".wall-credit:visible")).toHaveText(guest);
  await expect.poll(time, { intervals: [100] }).toBeGreaterThan(0.3);
}

async function expectBlack(wall: Page): Promise<void> {
  await expect(wall.locator(".wall > :visible")).toHaveCount(0);
}

for (const width of [390, 1440]) {
  test(`a broadcaster marks, trims, cues and blacks out at ${width} px`, async ({ page, venue }) => {
    const { event, wall } = await openDesk(page, venue, width);
    await expect(page.getByText("No wall is open")).toBeVisible();
    await inspect(page, "empty");

    // The clips are published after the mark, as when guests stop filming after the goal.
    const start = secondsAgo(12);
    await page.getByRole("button", { name: "Mark now" }).click();
    const mark = page.locator("[data-mark]");
    await expect(mark).toContainText("No angles yet");
    await Promise.all([
      venue.publish(event, HOSTILE, { name: "shaky.mp4", start, seconds: 30, shake: 3 }),
      venue.publish(event, "North stand", { name: "goal.mp4", start, seconds: 30, options: ["-vf", "transpose"] }),
    ]);
    await expect(mark.locator("bdi")).toHaveText(["North stand", HOSTILE]);
    await expect(mark.locator(".arrival")).toHaveText(["Ready", "Ready"]);

    await mark.getByRole("button", { name: "Trim the clip by North stand" }).click();
    const trimmer = page.getByRole("dialog");
    const previewLength = () => trimmer.locator("video").evaluate((v: HTMLVideoElement) => v.duration);
    await expect.poll(previewLength).toBeCloseTo(12, 0);
    const first = Number(await trimmer.getByLabel("In point").inputValue());
    for (const key of ["Shift+ArrowRight", "Shift+ArrowRight", "i"]) await page.keyboard.press(key);
    const track = await trimmer.locator(".points-track").boundingBox();
    if (!track) throw new Error("the track is not shown");
    await page.mouse.move(track.x + track.width + 14, track.y + 20);
    await page.mouse.down();
    await page.mouse.move(track.x + track.width / 3 + 14, track.y + 20, { steps: 3 });
    await page.mouse.up();
    await trimmer.getByRole("button", { name: "5 s later" }).click();
    await expect.poll(previewLength).toBeCloseTo(17, 0);
    await inspect(page, "trimmer");
    await trimmer.getByLabel("Position").focus();
    await page.keyboard.press("Enter");

    const queue = page.getByRole("list", { name: "Queue" });
    await expect(queue.locator("bdi")).toHaveText(["North stand"]);
    await mark.getByRole("button", { name: `Cue the video by ${HOSTILE}` }).click();
    await queue.getByRole("button", { name: `Earlier: ${HOSTILE}` }).click();
    await expect(queue.locator("bdi")).toHaveText([HOSTILE, "North stand"]);
    await queue.getByRole("button", { name: `Later: ${HOSTILE}` }).click();
    await expect(queue.locator("bdi")).toHaveText(["North stand", HOSTILE]);
    await expect(queue.locator(".arrival")).toHaveText(["Ready", "Ready"]);
    await inspect(page, "full");

    await wall.goto(`/events/${event.id}/wall`);
    await expectPlaying(wall, "North stand");
    await wall.screenshot({ path: test.info().outputPath("wall-portrait.png") });
    await expectPlaying(wall, HOSTILE);
    const video = wall.locator("video");
    await expect(video).toHaveJSProperty("muted", true);
    await expect(video).toHaveAttribute("src", /^blob:/);
    await wall.keyboard.press("s");
    await expect(video).toHaveJSProperty("muted", false);

    // One key, at the wall or at the desk, and either can end it.
    await (width === 390 ? wall : page).keyboard.press("b");
    await expectBlack(wall);
    const answered = wall.waitForResponse(/\/wall\?tag=\w/);
    await wall.reload();
    await answered;
    await expectBlack(wall);
    await expect(page.getByRole("button", { name: "End blackout" })).toBeVisible();
    await (width === 390 ? page : wall).keyboard.press("b");
    await expect(wall.getByRole("heading", { name: "Cup final" })).toBeVisible();

    await expect(page.locator(".airings li")).toHaveText([/Blacked out after [\d.]+ s/, /North stand.*Played out/s]);
    const saving = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download CSV" }).click();
    const [, aired = "", cut = ""] = readFileSync(await (await saving).path(), "utf8").split("\n");
    const [from, to, played] = aired.split(",").slice(4, 7).map(Number);
    expect(from).toBeCloseTo(first + 2, 2);
    expect(to).toBeCloseTo(first + 4, 0);
    expect(played).toBeCloseTo(2, 0);
    expect(cut).toMatch(/shaky.mp4,<img.*,blackout,false$/);
  });
}

test("a guest scans the wall, answers a call, and takes their clip off it", async ({ page, venue, browser }) => {
  const { event, wall } = await openDesk(page, venue, 1440);
  await wall.clock.install();
  await wall.goto(`/events/${event.id}/wall`);
  const code = wall.getByRole("img", { name: "QR code" });
  await expect(code).toBeVisible();
  await inspect(wall, "wall-idle");
  const url = (await scan(code)) ?? "";
  expect(url).toContain("/join/wall/");
  // A minute on there is another, and whoever scanned the first can still join.
  const drawn = await code.innerHTML();
  await wall.clock.fastForward(60_000);
  await expect.poll(() => code.innerHTML()).not.toBe(drawn);

  const guest = await browser.newPage({ baseURL: venue.url });
  await join(guest, url);
  await page.getByLabel("What to ask guests for").fill(HOSTILE);
  await page.getByRole("button", { name: "Call for clips" }).click();
  await expect(guest.locator("#call")).toContainText(HOSTILE);
  await page.getByRole("button", { name: "End the call" }).click();
  await expect(guest.locator("#call")).toBeHidden();

  const send = async (file: string): Promise<{ id: string }> => {
    const multipart = { file: { name: file, mimeType: "application/octet-stream", buffer: readFileSync(file) } };
    return (await guest.request.post(`/api/v1/events/${event.id}/items`, { multipart })).json();
  };
  await send(writePhoto(venue.folder("guest"), "crowd.jpg"));
  const clip = await send(writeClip(venue.folder("guest"), { name: "long.mp4", seconds: 60 }));
  await page.getByRole("button", { name: "Cue the photo by Row F" }).click();
  await expect(wall.getByRole("img", { name: "Photo by Row F" })).toHaveJSProperty("naturalWidth", 1280);
  await page.getByRole("button", { name: "Take off" }).click();
  await expect(wall.getByRole("heading", { name: "Cup final" })).toBeVisible();

  // Cut off from the hub the wall stops, and then takes up the cue again by itself.
  await page.request.post(`/api/v1/events/${event.id}/cues`, { data: { item: clip.id, in: 0, out: 60 } });
  await expectPlaying(wall, "Row F");
  await wall.route("**/api/**", (route) => route.abort());
  await expect(wall.locator("video")).toHaveCount(0);
  await wall.unroute("**/api/**");
  await expectPlaying(wall, "Row F");

  await guest.request.patch(`/api/v1/items/${clip.id}`, { data: { visibility: "private" } });
  await expect(wall.locator("video")).toHaveCount(0);
  await expect(page.locator(".airings li")).toHaveText([/Withdrawn after [\d.]+ s/, /Taken off after [\d.]+ s/]);
  await guest.close();
});
