import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { inspect } from "./looks";
import { minutesAgo } from "./venue/clips";
import { ADMIN_TOKEN, type Event } from "./venue/venue";

const HOSTILE = "<img src=x onerror=alert(1)>";

for (const width of [390, 1440]) {
  test(`an organiser runs an event from creating it to deleting it, at ${width} px`, async ({ page, venue }) => {
    test.slow();
    page.setDefaultTimeout(20_000);
    await page.setViewportSize({ width, height: 844 });
    const tab = (name: string) => page.getByRole("navigation", { name: "Event" }).getByRole("link", { name }).click();
    const press = (name: string) => page.getByRole("button", { name, exact: true }).first().click();
    const figure = (name: string) => page.locator(".card", { has: page.getByRole("heading", { name }) });
    const cards = page.locator("[data-token]");

    await page.goto(`/signin/${ADMIN_TOKEN}`);
    await page.getByRole("link", { name: "Create an event" }).click();
    await page.getByLabel("Name", { exact: true }).fill("Cup final");
    await page.getByLabel("Time zone").fill("UTC");
    await page.getByLabel("Start").fill(minutesAgo(120).toISOString().slice(0, 16));
    await press("Create the event");
    await tab("Settings");
    await page.getByRole("link", { name: "Sharing" }).click();
    await page.getByLabel("Review before showing").check();
    await page.getByLabel("Upload only").check();
    await press("Save");
    await tab("Review");
    await expect(page.getByRole("link", { name: "Finish" })).toBeInViewport({ ratio: 1 });
    await inspect(page, "review-empty");
    await tab("Dashboard");
    await inspect(page, "dashboard-empty");

    const path = `/api/v1/events/${page.url().split("/")[4]}`;
    const event: Event = await page.evaluate(async (path) => (await fetch(path)).json(), path);
    const joined = await fetch(`${venue.url}/api/v1/join`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ code: event.code, name: "Row F" }),
    });
    const headers = { authorization: `Bearer ${(await joined.json()).token}`, "content-type": "application/json" };
    const shown = async () => (await (await fetch(`${venue.url}${path}/items`, { headers })).json()).items;
    await venue.publish(event, "North stand", { name: "a.mp4" }, { name: "b.mp4" }, { name: "c.mp4" });
    await venue.publish(event, HOSTILE.replace("=x", "=y"), { name: "d.mp4" });
    await expect(figure("Phones present")).toContainText("2 of 2");
    await expect(figure("Only on phones")).toContainText("4 originals");
    await inspect(page, "dashboard");
    await press("Reveal now");
    await expect(page.getByText("Upload only.")).toBeHidden();
    expect(await shown()).toHaveLength(0);

    await page.getByRole("link", { name: "4 waiting" }).click();
    await expect(page.getByLabel("All", { exact: true })).toBeVisible();
    await page.keyboard.press("j");
    await page.keyboard.press("h");
    await expect(page.getByText("1 item hidden")).toBeVisible();
    await inspect(page, "review");
    await page.keyboard.press("u");
    await expect(cards).toHaveCount(4);
    await press("Approve");
    await page.getByLabel("All", { exact: true }).check();
    await press("Approve selected");
    await expect(page.getByText("3 items approved")).toBeVisible();
    await expect(page.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();
    const items: { id: string; name: string }[] = await shown();
    expect(items).toHaveLength(4);

    await page.getByRole("link", { name: "Reported" }).click();
    await fetch(`${venue.url}/api/v1/items/${items.find((it) => it.name === "d.mp4")?.id}/reports`, {
      method: "POST",
      headers,
      body: JSON.stringify({ reason: "offensive", words: HOSTILE }),
    });
    await expect(cards).toContainText(HOSTILE);
    await inspect(page, "reported");
    await cards.getByRole("link", { name: "<img" }).last().click();
    await page.getByText("Block…").click();
    await press("Block this guest");
    await expect(page.getByRole("button", { name: "Change the code" })).toBeVisible();
    expect(await shown()).toHaveLength(3);
    await tab("Guests");
    await page.getByText("Invite someone to help").click();
    await press("Invite a co-organiser");
    await inspect(page, "guests");
    await page.goto(new URL(await page.getByLabel("Link for one co-organiser").inputValue()).pathname);
    await inspect(page, "team");

    await (await venue.publish(event, "East stand", { name: "e.mp4" })).stop();
    await page.goto(`/events/${event.id}/finish`);
    await expect(page.getByText("phone away")).toBeVisible();
    await press("Collect what is left");
    await expect(page.getByText("of 4 originals collected")).toBeVisible();
    await page.getByRole("listitem").filter({ hasText: "East stand" }).getByRole("link").click();
    await expect(page.locator(".roster-files")).toContainText("e.mp4");
    await inspect(page, "finish");
    venue.startAgent(event, "East stand");
    await expect(page.getByText("The hub has everything")).toBeVisible();
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download the zip")]);
    const zip = readFileSync(await download.path(), "latin1");
    expect(zip).toContain('"complete": true');
    expect(zip).toContain("Items/North stand/c.mp4");

    await page.getByLabel("To confirm").fill("Cup");
    await press("Delete the event for good");
    await expect(page.getByText("nothing was deleted")).toBeVisible();
    await page.getByLabel("To confirm").fill("Cup final");
    await press("Delete the event for good");
    await expect(page.getByRole("heading", { name: "No events yet" })).toBeVisible();
  });
}
