// The low-bitrate rendition of a video: at the viewer's word, or when playback keeps stalling.

import type { Player } from "../player";

/** So many stalls within WINDOW, or one as long as LONG, are too many. Times are in milliseconds. */
const STALLS = 3;
const WINDOW = 30_000;
const LONG = 5000;

/** Whether the viewer has asked for it, which holds for the next video too. */
let preferred = false;

export function offerLighter(button: HTMLElement, media: HTMLMediaElement, player: Player, signal: AbortSignal): void {
  const chosen = () => button.ariaPressed === "true";
  const choose = async (lighter: boolean) => {
    button.ariaPressed = String(lighter);
    if (!lighter) player.restore();
    else if (!(await player.convert(button.dataset.low ?? ""))) button.ariaPressed = "false";
  };

  // The stalls have their say once, and none against the viewer's.
  const stalls = watchStalls(media, () => chosen() || choose(true));
  signal.addEventListener("abort", () => stalls.abort());
  button.addEventListener("click", () => {
    stalls.abort();
    preferred = !chosen();
    void choose(preferred);
  });
  media.addEventListener("play", () => preferred && !chosen() && choose(true), { once: true, signal });
}

/** Calls act, once, when there have been too many stalls. */
function watchStalls(media: HTMLMediaElement, act: () => unknown): AbortController {
  const watch = new AbortController();
  const on = (type: string, listener: () => void) => media.addEventListener(type, listener, { signal: watch.signal });
  const tooMany = () => {
    watch.abort();
    act();
  };
  let recent: number[] = [];
  let flowing = false; // a wait at the start, or after a seek, is no stall
  let timer = 0;

  for (const type of ["playing", "pause", "seeking", "emptied"]) {
    on(type, () => {
      flowing = type === "playing";
      clearTimeout(timer);
    });
  }
  on("waiting", () => {
    if (!flowing || media.seeking) return;
    clearTimeout(timer);
    const now = performance.now();
    recent = [...recent.filter((time) => now - time < WINDOW), now];
    if (recent.length >= STALLS) tooMany();
    else timer = window.setTimeout(tooMany, LONG);
  });
  watch.signal.addEventListener("abort", () => clearTimeout(timer));
  return watch;
}
