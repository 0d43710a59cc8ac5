import { expect, type Page } from "@playwright/test";
import { expectPlaysAndSeeks, join, test } from "./fixtures";
import { minutesAgo, NORTH_STAND, SOUTH_STAND } from "./venue/clips";
import { ADMIN_TOKEN, type Event, type Venue, ZONE } from "./venue/venue";

/** Writes a time as the event's clocks show it, to the minute. */
function wallClock(time: Date): string {
  return time.toLocaleString("sv", { timeZone: ZONE }).slice(0, 16).replace(" ", "T");
}

async function createEvent(page: Page): Promise<Event> {
  await page.goto(`/signin/${ADMIN_TOKEN}`);
  await expect(page).toHaveURL("/");
  await page.getByRole("link", { name: "Create an event" }).click();
  await expect(page.getByLabel("Time zone")).toHaveValue("America/Lima");
  await page.getByLabel("Name").fill("Cup final");
  await page.getByLabel("Time zone").fill(ZONE);
  await page.getByLabel("Start").fill(wallClock(minutesAgo(180)));
  await page.getByRole("button", { name: "Create the event" }).click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  return {
    id: page.url().split("/").at(-2) ?? "",
    code: (await page.locator(".code").textContent()) ?? "",
    join_url: await page.locator("#join-url").innerText(),
  };
}

/** Goes from an empty hub to a guest on the page of one clip out of four. */
async function findTheGoal(page: Page, venue: Venue): Promise<Event> {
  const event = await createEvent(page);
  await page.context().clearCookies();
  // Each of the others fails exactly one condition of the search.
  await venue.publish(
    event,
    "North stand",
    { name: "goal.mp4", start: minutesAgo(10), place: NORTH_STAND, seconds: 40 },
    { name: "early.mp4", start: minutesAgo(40), place: NORTH_STAND },
    { name: "far.mp4", start: minutesAgo(11), place: SOUTH_STAND },
    { name: "shaky.mp4", start: minutesAgo(12), place: NORTH_STAND, shake: 4 },
  );

  await join(page, event.join_url);
  await expect(page.locator(".tile")).toHaveCount(4);
  const narrow = async (fields: Record<string, string>, matches: number) => {
    await page.getByText("Filters").click();
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole("button", { name: "Show matches" }).click();
    await expect(page.locator(".tile")).toHaveCount(matches);
  };
  await narrow({ From: wallClock(minutesAgo(20)), To: wallClock(minutesAgo(5)) }, 3);
  await narrow({ Latitude: `${NORTH_STAND.lat}`, Longitude: `${NORTH_STAND.lon}`, "Radius, m": "60" }, 2);
  await narrow({ "At least": "70" }, 1);
  await expect(page.locator(".tile img")).toHaveJSProperty("naturalWidth", 320);
  await page.locator(".tile").click();
  await expect(page.getByText("goal.mp4")).toBeVisible();
  await expect(page.getByRole("dialog").getByText("from the accelerometer")).toBeVisible();
  return event;
}

test("a guest in the venue finds a clip, and plays it straight from the phone", async ({ page, venue, wifi }) => {
  const event = await findTheGoal(page, venue);
  await page.waitForLoadState("networkidle");
  expect([wifi.fromHub, wifi.phoneRequests], "looking costs the phone nothing").toEqual([0, 0]);

  const redirect = page.waitForResponse((answer) => answer.status() === 307);
  await expectPlaysAndSeeks(page);
  const phone = new URL((await redirect).headers().location ?? "");
  expect(phone.port).not.toBe(wifi.hubPort);
  expect(wifi.fromPhones.get(phone.port)).toBeGreaterThan(100_000);
  expect(wifi.fromHub).toBe(0);
  const racks = (await venue.items(event)).flatMap((it) => it.copies.map((copy) => copy.rack));
  expect(racks).toEqual(Array(4).fill("/phone-rack"));
});

test.describe("outside the venue's network", () => {
  test.use({ venueNet: "127.9.0.0/16" });

  test("a guest finds a clip, and plays it by passthrough", async ({ page, venue, wifi }) => {
    const event = await findTheGoal(page, venue);
    await expectPlaysAndSeeks(page);
    expect(wifi.phoneRequests).toBe(0);
    expect(wifi.fromHub).toBeGreaterThan(100_000);
    const goal = (await venue.items(event)).find((it) => it.name === "goal.mp4");
    expect(goal?.copies, "the hub had no copy to serve instead").toMatchObject([{ rack: "/phone-rack" }]);
  });
});
