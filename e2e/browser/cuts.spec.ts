import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { inspect } from "./looks";
import { minutesAgo } from "./venue/clips";
import { Gallery } from "./venue/gallery";
import { ADMIN_TOKEN } from "./venue/venue";

test("a cut is made, has a shot swapped, plays on the wall and is withdrawn", async ({ page, venue }) => {
  const [event, start] = [await venue.createEvent(), minutesAgo(5)];
  await Promise.all(
    Object.entries({ North: 0.1, East: 0.6, South: 1.5 }).map(([seat, shake]) =>
      venue.publish(event, seat, { name: `${seat}.mp4`, start, seconds: 5, shake }),
    ),
  );
  await page.goto(`/signin/${ADMIN_TOKEN}`);
  await page.goto(`/events/${event.id}/moments`);
  await expect(page.getByText("3 angles from 3 guests")).toBeVisible();
  await page.goto(`/events/${event.id}/cuts`);
  await page.getByRole("button", { name: "Cut the top moments" }).click();
  await expect(page.locator("video")).toBeVisible();
  await expect(page.locator(".shots b")).toHaveText(["North"]);
  await inspect(page, "cut");

  await page.getByRole("button", { name: /swap in.*East/ }).click();
  await expect(page.locator(".shots b")).toHaveText(["East"]);
  const cut = page.url();
  await page.getByRole("button", { name: "Send to the wall" }).click();
  await expect(page).toHaveURL(/\/desk$/);
  await page.goto(cut);
  const wall = await page.context().newPage();
  await wall.goto(`/events/${event.id}/wall`);
  const time = () => wall.locator("video").evaluate((v: HTMLVideoElement) => v.videoWidth && v.currentTime);
  await expect.poll(time, { intervals: [100] }).toBeGreaterThan(0.1);
  await wall.close();

  const east = (await venue.items(event)).find((it) => it.name === "East.mp4");
  await new Gallery(venue, event).send("DELETE", `/items/${east?.id}`);
  await expect(page.getByText("this cut is withdrawn")).toBeVisible();
  await expect(page.locator("video")).toHaveCount(0);
});
