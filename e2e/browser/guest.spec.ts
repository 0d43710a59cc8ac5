import { existsSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { join, test, upload } from "./fixtures";
import { inspect, scan } from "./looks";
import { NORTH_STAND, writeClip, writePhoto } from "./venue/clips";
import { Program } from "./venue/program";
import { ADMIN_TOKEN } from "./venue/venue";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const openMine = (page: Page) => page.getByRole("link", { name: "Mine", exact: true }).click();
const row = (page: Page, text: string) => page.locator(".own-list li", { hasText: text });

async function personalLink(page: Page): Promise<string> {
  await openMine(page);
  await press(page, "Get a personal link");
  return page.locator("#personal-link").innerText();
}

for (const width of [390, 1440]) {
  test(`a guest joins, ties an agent, manages their items and leaves, at ${width} px`, async ({ page, venue }) => {
    await page.setViewportSize({ width, height: 844 });
    const event = await venue.createEvent();
    await page.request.patch(`/api/v1/events/${event.id}`, {
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      data: { terms: "No flash near the pitch.\nClips may be used in the club’s film of the season." },
    });
    await page.request.post("/api/v1/join", { data: { code: event.code, name: "South stand" } });

    await page.goto(event.join_url);
    await expect(page.getByText("No flash near the pitch.")).toBeVisible();
    await inspect(page, "join");
    await page.getByLabel("Keep my clips off the big screen").check();
    await page.getByLabel("Your name").fill("Row F");
    await press(page, "Join");
    await openMine(page);
    await expect(page.getByLabel("Keep my clips off the big screen")).toBeChecked();
    await inspect(page, "empty");
    await upload(page, writePhoto(venue.folder("uploads"), "crowd.jpg"));
    await expect.poll(async () => (await venue.items(event)).length).toBe(1);

    const link = await personalLink(page);
    expect(await scan(page.locator(".own-qr"))).toBe(link);
    await inspect(page, "link");
    const goal = writeClip(venue.folder("phone", "dir"), { name: "goal.mp4", place: NORTH_STAND });
    writeClip(venue.folder("phone", "dir"), { name: "corner.mp4" });
    const agent = venue.startAgent({ ...event, join_url: link }, "phone");
    await agent.printed(/You are: Row F/);
    await expect.poll(async () => (await venue.items(event)).length).toBe(3);

    await openMine(page);
    await expect(row(page, "goal.mp4")).toContainText("Only on your phone");
    await page.getByLabel("Select goal.mp4").check();
    await expect(page.getByText("1 selected")).toBeVisible();
    await inspect(page, "full");
    await press(page, "Keep safe");
    await expect(async () => {
      await page.reload();
      await expect(row(page, "goal.mp4")).toContainText("Safe on the server", { timeout: 200 });
    }).toPass();

    await row(page, "goal.mp4").getByRole("link").click();
    const manage = page.locator("#manage");
    await manage.getByLabel("Caption").fill("The winner");
    await manage.getByLabel("Guests I name").check();
    await manage.getByLabel("Find a guest by name").fill("south");
    await manage.getByLabel("Find a guest by name").press("Enter");
    await manage.getByLabel("South stand").check();
    await manage.getByLabel("Hide the place").check();
    await manage.screenshot({ path: test.info().outputPath("manage.png") });
    await press(page, "Save");
    await expect(page.getByText("For named guests only")).toBeVisible();
    await page.goto(`/events/${event.id}/mine`);
    await expect(row(page, "The winner")).toContainText("1 named guest · place hidden");

    await page.getByLabel("Select all 3 items").check();
    await page.getByLabel("Select goal.mp4").uncheck();
    await press(page, "Change…");
    await page.getByLabel("Only me").check();
    await inspect(page, "edit");
    await press(page, "Save");
    await expect(row(page, "Only you")).toHaveCount(2);
    await page.getByLabel("Select crowd.jpg").check();
    await press(page, "Delete…");
    await inspect(page, "delete");
    await press(page, "Delete for good");
    await expect(page.getByText("Deleted 1 item.")).toBeVisible();

    await page.getByRole("link", { name: "Leave and erase everything…" }).click();
    await page.getByLabel("I understand").check();
    await inspect(page, "leave");
    await press(page, "Leave and erase everything");
    await expect(page.getByRole("heading", { name: "You have left" })).toBeVisible();
    await agent.printed(/stopped sharing for good/);
    expect(await venue.items(event)).toEqual([]);
    expect(existsSync(goal)).toBe(true);
  });
}

test("personal links lead from an agent to a browser, and on to a second", async ({ page, browser, venue }) => {
  const event = await venue.createEvent();
  await venue.publish(event, "North stand", { name: "goal.mp4" });
  const command = new Program("hyrax-agent", ["link", "--state", venue.folder("North stand", "state")]);
  const link = await command.printed(/(http:\S+)\n/);

  // The terminal's code, drawn as a terminal would.
  const lines = command.output.match(/[ ▀▄█]{30,}/g) ?? [];
  const cells = lines.flatMap((line, y) =>
    [...line].map(
      (cell, x) =>
        ({ "▀": `M${x} ${2 * y}h1v1h-1z`, "▄": `M${x} ${2 * y + 1}h1v1h-1z`, "█": `M${x} ${2 * y}h1v2h-1z` })[cell],
    ),
  );
  const side = 2 * lines.length;
  await page.setContent(`<svg width="${6 * side}" viewBox="0 0 ${side} ${side}"><path d="${cells.join("")}"/></svg>`);
  expect(await scan(page.locator("svg"))).toBe(link);

  await page.goto(link);
  await inspect(page, "personal");
  await page.reload();
  await press(page, "Yes, that is me");
  await expect(row(page, "goal.mp4")).toBeVisible();

  const second = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await join(second, (await venue.createEvent("Concert")).join_url, "Row A");
  await second.goto(link);
  await expect(second.getByText("has been used")).toBeVisible();
  await second.goto(await personalLink(page));
  await press(second, "Yes, that is me");
  await second.getByLabel("Select goal.mp4").check();
  await press(second, "Change…");
  await second.getByLabel("Caption").fill("The winner");
  await press(second, "Save");
  await expect(row(second, "The winner")).toBeVisible();
  await second.getByRole("link", { name: "Your events" }).click();
  await expect(second.locator(".events li")).toHaveCount(2);
  await second.context().close();
});
