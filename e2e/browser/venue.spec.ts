import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { Layout, Point } from "../../static/src/map/map";
import { distance } from "../../static/src/map/projection";
import { test } from "./fixtures";
import { inspect, scan } from "./looks";
import { minutesAgo, writeClip } from "./venue/clips";
import { ADMIN_TOKEN } from "./venue/venue";

const HOSTILE = "<img src=x onerror=alert(1)>";

/** Drags a handle with a finger on a phone, and otherwise with the mouse. */
async function drag(page: Page, title: string, dx: number, dy: number): Promise<void> {
  const grip = page.getByTitle(title);
  await grip.hover();
  const { x = 0, y = 0 } = (await grip.boundingBox()) ?? {};
  const at = (part: number) => ({ x: x + 22 + dx * part, y: y + 22 + dy * part });
  if (page.viewportSize()?.width === 390) {
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [at(0)] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [at(1)] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  } else {
    await page.mouse.down();
    await page.mouse.move(at(1).x, at(1).y, { steps: 3 });
    await page.mouse.up();
  }
}

async function eventAt(page: Page, id: string): Promise<Layout & { join_url: string }> {
  return page.evaluate(async (path) => (await fetch(path)).json(), `/api/v1/events/${id}`);
}

for (const width of [390, 1440]) {
  test(`an organiser lays out a venue and prints its cards at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    await page.goto(`/signin/${ADMIN_TOKEN}`);
    await page.goto("/events/new");
    await page.getByLabel("Name").fill("Cup final");
    await page.getByRole("button", { name: "Create the event" }).click();
    await expect(page.getByText("Do not print yet")).toBeVisible();
    const id = page.url().split("/").at(-2) ?? "";
    const picture = await page.locator(".qr-card").screenshot();

    await page.getByRole("link", { name: "Settings" }).click();
    await inspect(page, "details");
    await page.getByRole("link", { name: "Sharing" }).click();
    await page.getByLabel("Upload only").check();
    await inspect(page, "sharing");
    await page.getByRole("link", { name: "Venue and map" }).click();
    await expect(page.getByText("its map appears here")).toBeVisible();
    const position = page.getByRole("group", { name: "Venue" }).getByLabel("Position");
    await position.fill("51,556° N 0,279° W");
    await position.blur();
    await expect(position).toHaveValue("51.556, -0.279");
    await drag(page, "Resize the circle", -40, 0);
    await page.getByLabel("Picture").setInputFiles({ name: "plan.png", mimeType: "image/png", buffer: picture });
    await expect(page.getByAltText("The plan of the venue")).not.toHaveJSProperty("naturalWidth", 0);

    const pixels = async (selector: string) => (await page.locator(selector).boundingBox())?.width ?? 0;
    const metres = Number.parseInt(await page.locator(".map-scale").innerText(), 10) / (await pixels(".map-scale"));
    const typed = Number(await page.getByLabel("Width").inputValue());
    expect((metres * (await pixels(".map-plan"))) / typed).toBeCloseTo(1, 1);
    await drag(page, "Turn the plan", 30, 0);
    await drag(page, "Resize the plan", -50, 0);
    for (const name of [HOSTILE, "South stand"]) {
      await page.getByRole("button", { name: "Add a section" }).click();
      await page.keyboard.type(name);
    }
    await drag(page, "Move the circle", 0, 70);
    await page.getByTitle("Resize the circle").press("ArrowRight");
    await inspect(page, "layout");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("Saved.")).toBeVisible();
    const { venue, plan, sections, join_url } = await eventAt(page, id);
    const [middle, south] = sections;
    if (!venue || !plan || !middle || !south) throw new Error("the layout was not saved");
    expect(venue.radius).toBeLessThan(480);
    expect(plan.rotation).toBeGreaterThan(5);
    expect(plan.width).toBeLessThan(1.9 * venue.radius);
    expect(south.lat).toBeLessThan(middle.lat);
    expect(south.radius).toBeGreaterThan(middle.radius);

    await page.getByRole("link", { name: "Invite" }).click();
    expect(await scan(page.getByRole("img", { name: "QR code" }))).toBe(join_url);
    await page.getByLabel("One for each section").check();
    await page.getByText("Add a Wi-Fi code").click();
    await page.getByLabel("Wi-Fi name").fill("Café;1");
    await page.getByLabel("Password").fill('a:b,c"d\\e');
    await expect(page.locator(".wifi").last()).toContainText('a:b,c"d\\e');
    await inspect(page, "cards");
    expect(await scan(page.locator(".wifi svg").first())).toBe('WIFI:T:WPA;S:Café\\;1;P:a\\:b\\,c\\"d\\\\e;;');
    expect(await scan(page.getByRole("img", { name: "QR code" }).last())).toBe(`${join_url}?section=${south.id}`);
    const expectPages = async (name: string, count: number) => {
      for (const format of ["A4", "Letter"]) {
        const pdf = await page.pdf({ format, path: test.info().outputPath(`${name}-${format}.pdf`) });
        expect(pdf.toString("latin1").match(/\/Type \/Page\b/g), `${name} on ${format}`).toHaveLength(count);
      }
    };
    await expectPages("big", 2);
    await page.getByLabel("For the event").check();
    await page.getByLabel("Four to a page").check();
    await expect(page.locator(".qr-card")).toHaveCount(4);
    await expectPages("small", 1);
  });
}

test("the map copes with no venue, the date line and a thousand markers", async ({ page, venue }) => {
  const event = await venue.createEvent();
  await page.goto(`/signin/${ADMIN_TOKEN}`);
  const entryPoints = [fileURLToPath(new URL("../../static/src/map/map.ts", import.meta.url))];
  const body = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles[0]?.text;
  await page.route("**/alone.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  const picked: Point[] = [];
  await page.exposeFunction("picked", (point: Point) => picked.push(point));
  const opened = await page.evaluateHandle(async (id) => {
    const url = new URL("alone.js", document.querySelector("script")?.src).href;
    const { openMap }: typeof import("../../static/src/map/map") = await import(url);
    const container = document.createElement("div");
    document.querySelector("main")?.prepend(container);
    return { map: await openMap(container, id), picked: Reflect.get(window, "picked") };
  }, event.id);
  await expect(page.getByText("This event has no venue")).toBeVisible();

  // A field 210 by 270 metres, with the date line down its middle.
  const points = Array.from({ length: 1000 }, (_, i) => {
    const lon = 179.999 + (i % 40) * 0.00005;
    return { lat: -16.8 + Math.floor(i / 40) * 0.0001, lon: lon > 180 ? lon - 360 : lon };
  });
  await opened.evaluate(({ map, picked }, all) => map.setMarkers(all, picked), points);
  const markers = page.locator(".map-marker");
  const counts = await markers.evaluateAll((all) => all.map((m) => Number.parseInt(m.ariaLabel ?? "", 10)));
  expect(counts.reduce((a, b) => a + b)).toBe(1000);
  expect(counts.length).toBeLessThan(60);
  await expect(page.locator(".map-scale")).toHaveText("100 m");
  await inspect(page, "markers");
  while (picked.length === 0) await markers.first().press("Enter");
  expect(points).toContainEqual(picked.pop());

  await opened.evaluate(({ map, picked }, at) => map.setPin(at, picked), { lat: 0, lon: 179.99999 });
  await page.getByTitle("Move the pin").press("ArrowRight");
  await expect.poll(() => picked.at(-1)?.lon).toBeLessThan(-179.999);
  await page.locator(".map").press("Enter");
  await expect.poll(() => picked).toHaveLength(2);
  expect(distance(picked[1] ?? { lat: 0, lon: 0 }, { lat: 0, lon: 179.99999 })).toBeLessThan(1);
});

test("an agent outlives the code, and shares what an earlier start takes in", async ({ page, venue }) => {
  const event = await venue.createEvent();
  writeClip(venue.folder("Row F", "dir"), { name: "warm-up.mp4", start: minutesAgo(150) });
  await venue.startAgent(event, "Row F").printed(/(Connected)/);
  await page.goto(`/signin/${ADMIN_TOKEN}`);
  await page.goto(`/events/${event.id}/invitation`);
  await page.getByText("Change the code").click();
  await page.getByRole("button", { name: "end the old cards" }).click();
  await expect(page.getByText("The code is changed")).toBeVisible();
  expect(await venue.items(event)).toEqual([]);

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Start").fill("2026-01-01T00:00");
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(async () => (await venue.items(event)).map((it) => it.name)).toEqual(["warm-up.mp4"]);
});
