// The item on the stage, from when it is shown until its signal ends.

import { Player, start } from "../player";
import { offerLighter } from "./lighter";
import { Notes } from "./notes";
import { mountPhoto } from "./photo";

export function mountStage(article: HTMLElement, signal: AbortSignal): void {
  const stage = article.querySelector<HTMLElement>(".stage:not(.away)");
  if (!stage) return;
  const notes = new Notes(article);
  notes.show();
  const media = stage.querySelector<HTMLMediaElement>(":scope > video, :scope > audio");
  if (!media) {
    mountPhoto(stage, notes, signal);
    return;
  }
  const player = new Player(media, notes, signal);
  const lighter = stage.querySelector<HTMLElement>("[data-low]");
  if (lighter) offerLighter(lighter, media, player, signal);

  // Chromium ignores a click on a video that has loaded nothing.
  const button = stage.querySelector(".play");
  button?.addEventListener("click", () => {
    media.focus();
    start(media);
  });
  if (!media.paused) button?.remove();
  media.addEventListener("play", () => button?.remove());
}

/** Plays or pauses a clip, or the motion of a Live Photo. */
export function toggle(stage: HTMLElement | undefined): void {
  const media = stage?.querySelector<HTMLMediaElement>("video, audio");
  if (media?.paused) start(media);
  else media?.pause();
}
