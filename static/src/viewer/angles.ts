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

/** Returns a clip's last instant. At its very end it has no picture, and would play from its start. */
const lastOf = ({ length }: Angle) => Math.max(length - 0.1, 0);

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
    if (ensemble) strip.show(present().at, ensemble.angles, `Pick up to ${MAX_PANES}. Tap a video for its sound.`);
    else strip.show(Math.min(present().at, lastOf(own)), [own]);
  };
  const switchTo = async (angle: Angle, together = false) => {
    await viewer.pages.peek(angle.id); // the stage plays on until its successor is at hand
    if (signal.aborted) return;
    const { at, playing } = present();
    const [there, last] = [Math.max(at - angle.offset, 0), lastOf(angle)];
    await viewer.show(angle.id, { at: Math.min(there, last), playing: playing && there < last, together });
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
  return [own, ...now, ...watchable.filter((angle) => angle.offset > time && !now.includes(angle))].slice(0, MAX_PANES);
}
