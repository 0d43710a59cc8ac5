import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { expect, type Page } from "@playwright/test";
import { test as base, join, upload } from "./fixtures";
import { inspect } from "./looks";
import config from "./playwright.config";
import { decodedSeconds, NORTH_STAND, SOUTH_STAND, writeClip, writePhoto } from "./venue/clips";
import { Uplink } from "./venue/uplink";
import { ADMIN_TOKEN, type Venue, ZONE } from "./venue/venue";
import { LAN_NAME } from "./venue/wifi";

const MB = 1e6;
const launch = config.use?.launchOptions;

const test = base.extend<{ uplink: Uplink; host: string }>({
  host: [LAN_NAME, { option: true }],
  uplink: async ({ venue }, use) => {
    const uplink = new Uplink(Number(new URL(venue.url).port));
    await use(uplink);
    uplink.close();
  },
  context: async ({ browser, uplink, host }, use) => {
    const context = await browser.newContext({ baseURL: `http://${host}:${await uplink.listen()}` });
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    await use(context);
    await context.close();
    expect(faults).toEqual([]);
  },
});

test.use({
  launchOptions: {
    ...launch,
    args: [
      ...(launch?.args ?? []),
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1`,
      "--use-fake-device-for-media-stream=device-count=2,fps=10",
    ],
  },
});

async function call(venue: Venue, path: string, method = "GET", body?: object) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-type": "application/json" };
  const answer = await fetch(`${venue.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  expect(answer.ok, path).toBe(true);
  return answer;
}

/** Joins, by the North stand's card, an event that has ended, and returns its id. */
async function arrive(page: Page, venue: Venue): Promise<string> {
  const times = { zone: ZONE, start: "2024-06-01T18:00:00Z", end: "2024-06-01T22:00:00Z" };
  const ground = {
    venue: { ...NORTH_STAND, radius: 400 },
    sections: [{ name: "North stand", ...NORTH_STAND, radius: 50 }],
  };
  const event = await (await call(venue, "/events", "POST", { name: "Cup final", ...times, ...ground })).json();
  await join(page, `/join/${event.code}?section=${event.sections[0].id}`);
  return event.id;
}

/** Returns an event's items, by name, as the page's guest sees them. */
async function items(page: Page, event: string) {
  const found = await page.evaluate(async (id) => (await fetch(`/api/v1/events/${id}/items`)).json(), event);
  return Object.fromEntries(found.items.map((item: { name: string }) => [item.name, item]));
}

const row = (page: Page, name: string) => page.getByRole("listitem").filter({ hasText: name });

/** Inspects the page as it stands, wide and then narrow. */
async function inspectBothWidths(page: Page, name: string): Promise<void> {
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 844 });
    await inspect(page, `${name}-${width}`);
  }
}

/** Writes a clip that is mostly noise, in a box that players pass over. */
function writeLongClip(dir: string, name: string, size: number): string {
  const path = writeClip(dir, { name, place: SOUTH_STAND });
  const box = randomBytes(size);
  box.write("free", box.writeUInt32BE(size));
  appendFileSync(path, box);
  return path;
}

test("uploads go on after a cut connection and after a reload", async ({ page, venue, uplink }) => {
  const dir = venue.folder("files");
  const [clip, photo] = [writeLongClip(dir, "goal.mp4", 24 * MB), writePhoto(dir, "crowd.jpg")];
  const junk = joinPath(dir, "notes.mp4");
  writeFileSync(junk, "no picture here ".repeat(MB));
  const event = await arrive(page, venue);
  const begun: string[] = [];
  page.on("request", (request) => {
    const name = request.headers()["upload-metadata"]?.match(/filename ([^,]+)/)?.[1];
    if (name) begun.push(atob(name));
  });

  await page.goto(`/events/${event}/upload`);
  await expect(page.locator(".scripted")).toBeVisible();
  await inspectBothWidths(page, "empty");
  await page.getByLabel("Only me").check();
  uplink.breakAfter(6 * MB);
  await upload(page, [clip, junk, photo]);
  await expect(row(page, "goal.mp4")).toContainText("Waiting for the network");
  uplink.breakAfter(12 * MB);
  await expect(row(page, "crowd.jpg")).toContainText("Safe");
  await expect(row(page, "notes.mp4")).toContainText("unknown format");
  await expect.poll(() => uplink.broken).toBe(true);
  await expect(page.getByText("Paused.")).toBeVisible();
  await expect(page.getByRole("heading", { name: "1 of 3 files safe" })).toBeVisible();
  await inspectBothWidths(page, "paused");

  const warned = page.waitForEvent("dialog");
  const reloaded = page.reload();
  const warning = await warned; // the page stands still until it is answered
  expect(warning.type()).toBe("beforeunload");
  uplink.breakAfter(2 * MB);
  await warning.accept();
  await reloaded;
  await expect(page.getByRole("heading", { name: "1 of 2 files safe" })).toBeVisible();
  await expect(row(page, "goal.mp4")).toContainText(/Pick again to go on from [6-8]\d%/);
  await expect(page.getByLabel("Only me")).toBeChecked();
  await inspectBothWidths(page, "reloaded");

  uplink.mend();
  await upload(page, [clip, photo]);
  await expect(page.getByRole("heading", { name: "2 of 2 files safe" })).toBeVisible();
  await expect(row(page, "crowd.jpg")).toContainText("Already here");
  expect(begun[0]).toBe("crowd.jpg");
  // Neither the clip's first part nor the 16 MB of notes crossed again or at all.
  expect(uplink.sent).toBeLessThan(statSync(clip).size + 2 * MB);

  await expect(page.getByText("1 file has no position")).toBeVisible();
  await expect(page.getByRole("button", { name: "Where I am now" })).toBeHidden();
  await page.getByRole("button", { name: "North stand" }).click();
  await expect(page.getByText("1 file put on the map")).toBeVisible();
  const found = await items(page, event);
  expect(found).toMatchObject({
    "crowd.jpg": { visibility: "private", ...NORTH_STAND },
    "goal.mp4": { visibility: "private", lat: expect.closeTo(SOUTH_STAND.lat, 4) },
  });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.evaluate((id) => {
      Object.assign(document.createElement("a"), { href: `/api/v1/items/${id}/content`, download: "" }).click();
    }, found["goal.mp4"].id),
  ]);
  expect(readFileSync(await download.path()).equals(readFileSync(clip))).toBe(true);

  await page.getByRole("link", { name: "Record a clip" }).click();
  await expect(page.getByText("starts with https")).toBeVisible();
  await inspectBothWidths(page, "plain-http");
});

test("another file of the same name and size starts afresh, and a dropped one takes a pin", async ({
  page,
  venue,
  uplink,
}) => {
  const [first, second] = ["a", "b"].map((dir) => writeLongClip(venue.folder(dir), "video.mp4", 3 * MB)) as [
    string,
    string,
  ];
  const event = await arrive(page, venue);
  page.on("dialog", (dialog) => dialog.accept());
  uplink.breakAfter(2 * MB);
  await upload(page, first);
  await expect(row(page, "video.mp4")).toContainText("Waiting for the network");
  await page.goto("about:blank");
  uplink.mend();

  await page.goto(`/events/${event}/upload`);
  await expect(row(page, "video.mp4")).toContainText("Pick again");
  const before = uplink.sent;
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], "<b>crowd.jpg"));
      return dropped;
    },
    readFileSync(writePhoto(venue.folder("a"), "crowd.jpg"), "base64"),
  );
  await page.locator("body").dispatchEvent("drop", { dataTransfer });
  await upload(page, second);
  await expect(page.getByRole("heading", { name: "2 of 2 files safe" })).toBeVisible();
  expect(uplink.sent - before).toBeGreaterThan(3 * MB);

  await page.getByRole("button", { name: "Drop a pin" }).click();
  await page.locator(".leaflet-container").click({ position: { x: 170, y: 120 } });
  await inspectBothWidths(page, "pin");
  await page.getByRole("button", { name: "Use this pin" }).click();
  await expect(page.getByText("1 file put on the map")).toBeVisible();
  const found = await items(page, event);
  expect(found["<b>crowd.jpg"].lat).toBeCloseTo(NORTH_STAND.lat, 2);
  const original = await call(venue, `/items/${found["video.mp4"].id}/content`);
  expect(Buffer.from(await original.arrayBuffer()).equals(readFileSync(second))).toBe(true);
});

test.describe("in a secure context", () => {
  test.use({ host: "127.0.0.1" });

  /** Gives the page an accelerometer, and returns a function that films for some seconds with a hand that shakes so much. */
  async function holdPhone(page: Page) {
    const devtools = await page.context().newCDPSession(page);
    for (const type of ["accelerometer", "linear-acceleration", "gyroscope"] as const) {
      await devtools.send("Emulation.setSensorOverrideEnabled", { enabled: true, type });
      await devtools.send("Emulation.setSensorOverrideReadings", { type, reading: { xyz: { x: 0, y: 0, z: 9.8 } } });
    }
    return async (seconds: number, shake: number) => {
      await page.getByRole("button", { name: "Record", exact: true }).click();
      for (const began = Date.now(); Date.now() - began < seconds * 1000; ) {
        const xyz = { x: shake * Math.sin((2 * Math.PI * 3 * Date.now()) / 1000), y: 0, z: 9.8 };
        await devtools.send("Emulation.setSensorOverrideReadings", { type: "accelerometer", reading: { xyz } });
        await new Promise((resolve) => setTimeout(resolve, 15));
      }
    };
  }

  test("recordings are rated by the accelerometer, and outlast the network and a reload", async ({
    page,
    context,
    venue,
    uplink,
  }) => {
    await context.grantPermissions(["camera", "microphone", "geolocation", "accelerometer", "gyroscope"]);
    await context.setGeolocation({ latitude: SOUTH_STAND.lat, longitude: SOUTH_STAND.lon, accuracy: 8 });
    await page.addInitScript(() => {
      const { now } = Date;
      Date.now = () => now() + 3600_000; // the phone's clock is an hour fast
      if (!navigator.mediaDevices) return;
      // A small picture, which a slow machine can encode as fast as it comes.
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = (wish) => open({ ...wish, video: { width: 320, height: 180 } });
    });
    const event = await arrive(page, venue);
    page.on("dialog", (dialog) => dialog.accept());
    const film = await holdPhone(page);
    const stop = () => page.getByRole("button", { name: "Stop" }).click();
    const rated = page.getByText(/Safe · steadiness \d+ of 100, by accelerometer/);
    await page.goto(`/events/${event}/record`);
    await inspectBothWidths(page, "camera-off");
    await page.getByRole("button", { name: "Open the camera" }).click();
    await page.getByRole("button", { name: "Flip" }).click();
    await expect(page.locator("#has-motion")).toBeVisible();
    await expect(page.locator("#has-place")).toBeVisible();

    const began = Date.now();
    await film(4, 0.05);
    await stop();
    const took = (Date.now() - began) / 1000;
    await expect(rated).toHaveCount(1);

    // The second is MP4 as Safari's are, and has no network. The third is cut short by leaving the page.
    await page.evaluate(() => {
      MediaRecorder.isTypeSupported = (type) => type === "video/mp4";
    });
    uplink.breakAfter(0);
    await film(4, 4);
    await stop();
    await expect(page.getByText("Waiting for the network")).toBeVisible();
    await film(4, 4);
    await inspectBothWidths(page, "recording");
    await page.goto("about:blank");
    uplink.mend();
    await page.goto(`/events/${event}/record`);
    await expect(rated).toHaveCount(2);

    const [steady, shaken, cutShort] = Object.values(await items(page, event)).sort((a, b) =>
      a.name.localeCompare(b.name),
    );
    expect(steady).toMatchObject({ kind: "video", time_source: "stated", ...SOUTH_STAND });
    expect(Date.parse(steady.start) - began).toBeGreaterThan(-500);
    expect(Date.parse(steady.start) - began).toBeLessThan((took - 3.5) * 1000);
    expect(steady.quality - shaken.quality).toBeGreaterThan(40);
    expect(shaken.content_type).toBe("video/mp4");
    for (const { id, duration } of [steady, shaken, cutShort]) {
      const path = joinPath(venue.folder("recorded"), id);
      writeFileSync(path, Buffer.from(await (await call(venue, `/items/${id}/content`)).arrayBuffer()));
      expect(duration).toBeGreaterThan(2);
      expect(Math.abs(duration - decodedSeconds(path))).toBeLessThan(0.25);
    }
    await page.reload();
    await expect(page.getByText("A recording stays in this browser")).toBeVisible();
  });

  test("a file with no position takes the browser's", async ({ page, context, venue }) => {
    await context.grantPermissions(["geolocation"]);
    await context.setGeolocation({ latitude: SOUTH_STAND.lat, longitude: SOUTH_STAND.lon });
    const event = await arrive(page, venue);
    await upload(page, writePhoto(venue.folder("files"), "crowd.jpg"));
    await page.getByRole("button", { name: "Where I am now" }).click();
    await expect(page.getByText("1 file put on the map")).toBeVisible();
    expect(await items(page, event)).toMatchObject({ "crowd.jpg": SOUTH_STAND });
  });
});
