import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { expectPlaysPast, join, pressPlay, test, upload } from "./fixtures";
import { minutesAgo, NORTH_STAND, writeClip, writePhoto } from "./venue/clips";
import { ADMIN_TOKEN } from "./venue/venue";
import { LAN_NAME } from "./venue/wifi";

const HOSTILE = `"><img src=x onerror=alert(1)><script>alert(2)<`;

function file(name: string, buffer: Buffer) {
  return { name, buffer, mimeType: "application/octet-stream" };
}

test("over plain HTTP, a guest uploads files, and a bad one stops no other", async ({ page, venue }) => {
  const event = await venue.createEvent();
  const clip = readFileSync(writeClip(venue.folder("files"), { name: "clip.mp4", seconds: 10 }));
  const photo = readFileSync(writePhoto(venue.folder("files"), "photo.jpg"));
  await join(page, event.join_url.replace("127.0.0.1", LAN_NAME));
  expect(await page.evaluate(() => isSecureContext)).toBe(false);

  await upload(page, [file("cut.mp4", clip.subarray(0, 5000)), file("¡Gol!.mp4", clip), file("crowd.jpg", photo)]);
  await expect(page.getByRole("heading", { name: "2 of 3 files safe" })).toBeVisible();
  await expect(page.locator(".uploads .bad")).toContainText("cut.mp4");
  await page.getByRole("link", { name: "¡Gol!.mp4" }).click();
  await pressPlay(page);
  await expectPlaysPast(page, 0.3);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  expect(readFileSync(await (await download).path()).equals(clip)).toBe(true);

  await page.getByText("Delete…").click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.locator(".tile")).toHaveCount(1);
  await expect(page.locator(".tile")).toContainText("Uploaded");
});

test("hostile names and captions stay text", async ({ page, venue }) => {
  const event = await venue.createEvent(HOSTILE);
  const photo = readFileSync(writePhoto(venue.folder("files"), "photo.jpg"));
  const caption = `\n</textarea>${HOSTILE}`;
  const expectText = async (selector: string, text = HOSTILE) => {
    await expect(page.locator(selector)).toContainText(text);
    await expect(page.locator("main script, [onerror]")).toHaveCount(0);
  };

  await join(page, event.join_url, HOSTILE);
  await expectText("h1");
  await upload(page, [file("<img src=x onerror=alert(3)>.jpg", photo)]);
  await expectText(".uploads .good", "<img src=x onerror=alert(3)>.jpg");
  await page.locator(".uploads a[href]").click();
  await page.getByLabel("Caption").fill(caption);
  await page.getByRole("button", { name: "Save" }).click();
  await expectText(".caption");
  await expectText("h1");
  await expect(page.getByLabel("Caption")).toHaveValue(caption);

  await page.getByRole("link", { name: "Same guest" }).click();
  await expectText(".tile");
  await expectText(".lift");
  await page.goto(`/events/${event.id}?sort=${encodeURIComponent("<img src=x onerror=alert(4)>")}`);
  await expectText("#problem", "<img src=x onerror=alert(4)>");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a guest joins by code, searches, plays and uploads", async ({ page, venue, wifi }) => {
    const event = await venue.createEvent();
    const shaky = { name: "shaky.mp4", start: minutesAgo(5), shake: 4 };
    await venue.publish(event, "North stand", { name: "steady.mp4", seconds: 10 }, shaky);

    await page.goto("/");
    await page.getByLabel("Event code").fill(event.code.toLowerCase());
    await page.getByRole("button", { name: "Find the event" }).click();
    await join(page, page.url());
    await page.getByText("Filters").click();
    await page.getByLabel("At least").fill("70");
    await page.getByRole("button", { name: "Show matches" }).click();
    await expect(page).toHaveURL(`/events/${event.id}?min_quality=70`);
    await page.locator(".tile").click();
    await page.locator("video").press("Space");
    await expectPlaysPast(page, 0.3);
    expect(wifi.phoneRequests).toBe(0);

    await page.getByRole("link", { name: "Cup final" }).click();
    await upload(page, writePhoto(venue.folder("files"), "crowd.jpg"));
    await expect(page.getByRole("heading", { name: "1 of 1 file safe" })).toBeVisible();
  });
});

async function expectUsable(page: Page): Promise<void> {
  await page.locator("details").evaluateAll((all) => {
    for (const details of all) details.toggleAttribute("open", true);
  });
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // Guests' clips have no subtitles to offer.
    const { violations } = await new AxeBuilder({ page }).disableRules("video-caption").setLegacyMode().analyze();
    const found = violations.flatMap((v) => v.nodes.map((node) => `${v.id}: ${node.html}`));
    expect.soft(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBe(390);
}

test("every page passes axe, and fits a phone even with the longest names", async ({ page, venue }) => {
  test.slow();
  const event = await venue.createEvent("W".repeat(120));
  const early = { name: "early.mp4", start: minutesAgo(30) };
  await venue.publish(event, "N".repeat(60), { name: `${"goal".repeat(40)}.mp4`, place: NORTH_STAND }, early);
  const look = async (...paths: string[]) => {
    for (const path of paths) {
      await page.goto(path);
      await expectUsable(page);
    }
  };

  await look("/", "/join?code=wrong", "/nowhere", event.join_url);
  await join(page, event.join_url, "M".repeat(60));
  const [clip] = await venue.items(event);
  await look("/", `/signin/${ADMIN_TOKEN}`, `/items/${clip?.id}`, `/events/${event.id}?q=${"w".repeat(200)}`);
  await look(`/events/${event.id}`);
  await page.reload();
  await upload(page, [
    file("empty.jpg", Buffer.of()),
    file("a.jpg", readFileSync(writePhoto(venue.folder(), "a.jpg"))),
  ]);
  await expect(page.locator(".uploads .good")).toBeVisible();
  await expectUsable(page);
  await look((await page.locator(".uploads a[href]").getAttribute("href")) ?? "");

  await page.context().clearCookies();
  await look(`/signin/${ADMIN_TOKEN}`, "/events/new", `/events/${event.id}/invitation`);
});
