// Other angles of the item on the stage: switching to one, or playing several side by side.

import { isPlain } from "../browse/search";
import { follow } from "../live";
import type { Cue } from "./cue";
import { Ensemble, MAX_PANES } from "./ensemble";
import { type Angle, covers, Strip } from "./strip";
import { say } from "./toast";
import type { Viewer } from "./viewer";

/** Milliseconds between looks at the playing time. */
const PERIOD = 200;

/** Brings an item's strip to life, and reports whether several angles have taken the place of its stage. */
export function mountAngles(viewer: Viewer, article: HTMLElement, cue: Cue | undefined, signal: AbortSignal): boolean {
  const root = article.querySelector<HTMLElement>(".angles");
  if (!root) return false;
  const strip = new Strip(root);
  const { own } = strip;
  const button = root.querySelector("[data-tool=together]") as HTMLElement;
  const possible = own.watchable && strip.others.some((angle) => angle.watchable);
  const ensemble =
    possible && cue?.together ? new Ensemble(viewer, article, company(strip, cue.at), cue, signal) : undefined;
  button.hidden = !possible;
  button.ariaPressed = String(Boolean(ensemble));

  const present = (): Cue => {
    const media = article.querySelector<HTMLMediaElement>(".stage > video, .stage > audio");
    return (
      ensemble?.present ??
      (media ? { at: media.currentTime, playing: !media.paused } : { at: 0, playing: false, ...cue })
    );
  };
  const draw = () => {
    if (ensemble) strip.show(present().at, ensemble.angles, `Choose up to ${MAX_PANES} angles`);
    else strip.show(present().at, [own]);
  };
  const switchTo = async ({ id, offset, length }: Angle, together = false) => {
    await viewer.pages.peek(id); // the stage plays on until its successor is at hand
    if (signal.aborted) return;
    const { at, playing } = present();
    // Played from its very end, a clip would begin again.
    const within = at - offset < length - 0.1;
    await viewer.show(id, {
      at: Math.max(0, Math.min(at - offset, length - 0.1)),
      playing: playing && within,
      together,
    });
  };

  button.addEventListener("click", () =>
    ensemble ? switchTo(ensemble.heard ?? own) : possible && switchTo(own, true),
  );
  root.addEventListener("click", (click) => {
    const angle = strip.all.find(({ link }) => link.contains(click.target as Node));
    if (!angle || !isPlain(click)) return;
    click.preventDefault();
    const refusal = ensemble?.toggle(angle);
    if (refusal) say(viewer.host, refusal);
    if (!ensemble && angle !== own) void switchTo(angle);
    draw();
  });
  const unfollow = follow(article.dataset.event ?? "", (message) => {
    for (const angle of strip.remove(message.type === "items" ? (message.removed ?? []) : [])) ensemble?.drop(angle);
    if (ensemble?.angles.length === 0) void switchTo(own);
  });
  const timer = setInterval(draw, PERIOD);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    unfollow();
  });
  queueMicrotask(draw); // by then the stage is at its cue
  return Boolean(ensemble);
}

/** Returns the angles that begin side by side: the best of an instant, and then the best that are still to come. */
function company({ own, others }: Strip, time: number): Angle[] {
  const watchable = others.filter((angle) => angle.watchable);
  const now = watchable.filter((angle) => covers(angle, time));
  return [own, ...now, ...watchable.filter(({ offset }) => offset > time)].slice(0, MAX_PANES);
}
