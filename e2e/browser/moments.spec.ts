import { expect, type Page } from "@playwright/test";
import { join, pressPlay, test } from "./fixtures";
import { inspect } from "./looks";
import { minutesAgo } from "./venue/clips";
import { Gallery } from "./venue/gallery";

/** Who filmed: when they truly began, in seconds of the sound that they all heard, and how wrong their clock was. */
const SEATS = {
  North: { began: 3.2, wrong: 0, shake: 0.1, size: "160x90" },
  East: { began: 5.6, wrong: 7, shake: 0.6, size: "160x90" },
  South: { began: 0, wrong: -5, shake: 1.5, size: "90x160" },
  West: { began: 14.3, wrong: 3, shake: 0.3, size: "160x90" },
};
type Seat = keyof typeof SEATS;
const often = { intervals: [50] };

/** Returns the players on the screen, each with its time in the sound that all heard. */
async function players(page: Page) {
  const found = await page.locator("video").evaluateAll((videos: HTMLVideoElement[]) =>
    videos.map((v) => ({
      seat: (v.closest(".pane") ?? document.querySelector(".viewer h1"))?.querySelector("bdi")?.textContent as Seat,
      at: v.currentTime,
      shown: v.readyState >= v.HAVE_CURRENT_DATA && !v.seeking,
      paused: v.paused,
      muted: v.muted,
    })),
  );
  return found.map((player) => ({ ...player, time: SEATS[player.seat].began + player.at }));
}

/** Waits until these and no others play, and have kept within 80 ms of each other for half a second. */
async function expectInSync(page: Page, heard: Seat, ...others: Seat[]) {
  let since = Number.POSITIVE_INFINITY;
  const keptFor = async () => {
    const playing = (await players(page)).filter((player) => player.shown && !player.paused);
    const times = playing.map((player) => player.time);
    const right = playing.every(({ seat, muted }) => (muted ? others.includes(seat) : seat === heard));
    const together = right && playing.length === 1 + others.length && Math.max(...times) - Math.min(...times) < 0.08;
    since = together ? Math.min(since, ...times) : Number.POSITIVE_INFINITY;
    return Math.max(...times) - since;
  };
  await expect.poll(keptFor, often).toBeGreaterThan(0.5);
}

test("a moment's angles switch at the same instant, and play side by side", async ({ page, venue, wifi }) => {
  const [event, kickOff] = [await venue.createEvent(), minutesAgo(5).getTime()];
  await join(page, event.join_url);
  const list = await page.context().newPage();
  await list.goto(`/events/${event.id}/moments`);
  await Promise.all(
    Object.entries(SEATS).map(([seat, { began, wrong, shake, size }]) =>
      venue.publish(event, seat, {
        name: `${seat}.mp4`,
        start: new Date(kickOff + 1000 * Math.floor(began + wrong)),
        seconds: 40,
        shake,
        sound: `anoisesrc=seed=7:color=pink:sample_rate=16000,atrim=start=${began},asetpts=PTS-STARTPTS`,
        options: ["-vf", `scale=${size},setsar=1`, "-movflags", "+faststart"],
      }),
    ),
  );
  // Both pages were open before anyone had filmed.
  await expect(list.getByText("4 angles from 4 guests")).toBeVisible();
  await list.close();
  await page.getByRole("navigation", { name: "Moments" }).getByRole("link", { name: "4 angles" }).click();
  await expect(page.locator(".angle-lane:not(.unaligned)")).toHaveCount(4);
  await inspect(page, "moment");

  const items = await venue.items(event);
  const pathOf = (seat: Seat) => `/items/${items.find((it) => it.name === `${seat}.mp4`)?.id}`;
  await page.goto(pathOf("North"));
  const strip = page.locator(".angles");
  await expect(strip.getByRole("link")).toHaveText([/North/, /South/]);
  expect([wifi.phoneRequests, wifi.fromHub]).toEqual([0, 0]);

  // At rest, to a clip that began later.
  await page.getByLabel("Seek along the curve").fill("5");
  await expect.poll(() => players(page), often).toMatchObject([{ shown: true }]);
  const at = await page.locator("video").evaluate((v: HTMLVideoElement) => {
    v.pause();
    return v.currentTime;
  });
  await expect(strip.getByRole("link")).toHaveText([/North/, /East/, /South/]);
  await strip.getByRole("link", { name: "East" }).click();
  await expect.poll(() => players(page), often).toMatchObject([{ seat: "East", shown: true, paused: true }]);
  expect(Math.abs(((await players(page))[0]?.time ?? 0) - (SEATS.North.began + at))).toBeLessThan(0.04);

  // Playing, to one that began earlier. Its page comes first, and the clip plays on meanwhile.
  await pressPlay(page);
  const switched = page.evaluate(
    () =>
      new Promise<{ left: number; entered: number }>((resolve) => {
        const old = document.querySelector("video") as HTMLVideoElement;
        let left = 0;
        const unload = old.load.bind(old);
        old.load = () => {
          left = old.currentTime;
          unload();
        };
        const note = ({ target }: Event) =>
          target !== old && resolve({ left, entered: (target as HTMLVideoElement).currentTime });
        document.addEventListener("play", note, true);
      }),
  );
  await strip.getByRole("link", { name: "South" }).press("Enter");
  const { left, entered } = await switched;
  expect(Math.abs(SEATS.South.began + entered - (SEATS.East.began + left))).toBeLessThan(0.08);
  await expect(strip.getByRole("link", { name: "South" })).toBeFocused();
  await expectInSync(page, "South");

  // West joins in part-way. Nothing of North's comes at first, and the others do not wait for it.
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**${pathOf("North")}/content*`, (route) => held.then(() => route.continue()));
  await page.keyboard.press("s");
  await page.getByLabel("Seek all the angles").fill("13.8");
  await expect(page.locator(".pane")).toHaveCount(4);
  await expectInSync(page, "South", "East", "West");
  release();
  await expectInSync(page, "South", "North", "East", "West");

  // One that has slipped a little and one that has fallen far behind are brought back.
  await page.getByRole("button", { name: "Listen to East" }).click();
  await page.locator(".pane video").evaluateAll((videos: HTMLVideoElement[]) => {
    for (const [i, v] of videos.filter(({ muted }) => muted).entries()) v.currentTime += [0.3, -3][i] ?? 0;
  });
  await expectInSync(page, "East", "North", "South", "West");

  // The sound passes to West when the others end.
  await page.getByLabel("Seek all the angles").fill("45.2");
  await expectInSync(page, "West");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText("Ended")).toHaveCount(3);
  await inspect(page, "side-by-side");

  await new Gallery(venue, event).send("DELETE", pathOf("East"));
  await expect(page.locator(".pane")).toHaveText([/South/, /North/, /West/]);
});
