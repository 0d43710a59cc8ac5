// The item on the stage, from when it is shown until its signal ends.

import { Player, start } from "../player";
import type { Cue } from "./cue";
import { offerLighter } from "./lighter";
import { Notes } from "./notes";
import { DWELL, mountPhoto } from "./photo";

/** The width, in pixels, from which a preview looks blurred. */
const LARGE = 700;

export function mountStage(article: HTMLElement, signal: AbortSignal, cue?: Cue): void {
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

  if (cue) player.cue(cue.at);
  if (cue?.playing) start(media);
  const button = stage.querySelector(".play");
  if (button) offerPlay(button, media, signal);
  if ("held" in media.dataset && !cue) sharpen(media, signal);
}

/** Has one button stand for a video's controls until it plays. Chromium's own show a spinner, and ignore a click. */
function offerPlay(button: Element, video: HTMLMediaElement, signal: AbortSignal): void {
  const begun = new AbortController();
  const begin = () => {
    begun.abort();
    video.controls = true;
    if (button === document.activeElement) video.focus();
    button.remove();
  };
  video.controls = false;
  video.addEventListener("play", begin, { once: true, signal });
  for (const target of [button, video]) target.addEventListener("click", () => start(video), { signal: begun.signal });
  if (!video.paused) begin();
}

/** Trades the preview, which is small for a large screen, for the first frame of the hub's own copy. */
function sharpen(video: HTMLMediaElement, signal: AbortSignal): void {
  if (video.clientWidth < LARGE) return;
  video.addEventListener("loadeddata", () => video.removeAttribute("poster"));
  setTimeout(() => !signal.aborted && video.paused && video.setAttribute("preload", "metadata"), DWELL);
}

/** Plays or pauses a clip, or the motion of a Live Photo. */
export function toggle(stage: HTMLElement | undefined): void {
  const media = stage?.querySelector<HTMLMediaElement>("video, audio");
  if (media?.paused) start(media);
  else media?.pause();
}
