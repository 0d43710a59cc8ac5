import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { inspect } from "./looks";
import { minutesAgo, NORTH_STAND } from "./venue/clips";
import { ADMIN_TOKEN } from "./venue/venue";

/** Returns the log of a phone that lay in the north stand for four minutes. */
function logOfSitting(rssi: number): string {
  const began = minutesAgo(20).getTime() / 1000;
  const rows = Array.from(
    { length: 240 },
    (_, t) => `${began + t},0,0,9.81,${NORTH_STAND.lat},${NORTH_STAND.lon},5,${rssi}`,
  );
  return ["time,x,y,z,lat,lon,accuracy,rssi", ...rows, ""].join("\n");
}

test("five phones show on the operator's page, and as a square of the crowd map", async ({ page, venue }) => {
  test.slow(); // the first survey comes 15 s after the hub starts
  const event = await venue.createEvent("Cup final", { venue: { ...NORTH_STAND, radius: 150 } });
  for (const seat of [0, 1, 2, 3, 4]) {
    writeFileSync(join(venue.folder(`Seat ${seat}`, "sensors"), "log.csv"), logOfSitting(-68 - seat));
    if (seat > 0) venue.startAgent(event, `Seat ${seat}`);
  }
  await venue.publish(event, "Seat 0", { name: "goal.mp4", place: NORTH_STAND });

  await page.goto(`/signin/${ADMIN_TOKEN}`);
  await page.getByRole("link", { name: "Operations" }).click();
  await expect(page.getByRole("heading", { name: "Phone racks" })).toContainText("5 phones here");
  await expect(page.locator(".swimlanes", { hasText: "quality" }).locator("rect.done").first()).toBeVisible();
  await inspect(page, "operations");
  const surveyed = page.locator(".swimlanes", { hasText: "crowd" }).locator("svg");
  await expect(surveyed).toHaveCount(5, { timeout: 40_000 }); // the page refreshes itself

  await page.goto(`/events/${event.id}`);
  await page.getByRole("button", { name: "Map" }).click();
  await page.getByLabel("Crowd layer").selectOption("signal");
  await expect(page.locator("#crowd p")).toContainText("−70 dBm on average, from −72 to −68");
  await expect(page.locator(".map-square.shade-2")).toHaveCount(1);
  await page.getByLabel("Crowd layer").selectOption("jumping"); // one reading a second shows no jump
  await expect(page.locator("#crowd p")).toContainText("no square had readings from five phones");
  await expect(page.locator(".map-square")).toHaveCount(0);
});
