// A photo: its preview at once, the full picture when it is wanted, and a Live Photo's motion.

import { Player, start } from "../player";
import type { Notes } from "./notes";
import { awaitRendition } from "./rendition";
import { Zoom } from "./zoom";

/** How long an item is looked at before more than its preview is fetched, in milliseconds. */
export const DWELL = 200;
/** How long a press lasts before a Live Photo moves. */
const PRESS = 400;

export function mountPhoto(stage: HTMLElement, notes: Notes, signal: AbortSignal): void {
  const photo = stage.querySelector<HTMLElement>(".stage-photo") as HTMLElement;
  // There is such a link while the only copy is on a phone.
  const ask = stage.querySelector<HTMLElement>("[data-ask]");
  const showFull = () => {
    const held = photo.querySelector("template");
    if (!held || signal.aborted) return;
    if (ask === document.activeElement) stage.closest<HTMLElement>("[tabindex]")?.focus();
    ask?.remove();
    held.replaceWith(held.content);
    followFull(photo, notes, signal);
  };

  followFull(photo, notes, signal);
  if (!ask) setTimeout(showFull, DWELL);
  ask?.addEventListener("click", (event) => {
    event.preventDefault();
    showFull();
  });
  new Zoom(stage, photo, showFull);

  const motion = photo.querySelector("video");
  if (motion) offerMotion(stage, motion, notes, signal);
}

/** Sees the full picture in, and turns to the rendition if it does not come. */
function followFull(photo: HTMLElement, notes: Notes, signal: AbortSignal): void {
  const image = photo.querySelector<HTMLImageElement>("picture img");
  if (!image) return;
  const show = (source: string | undefined) => {
    photo.querySelector("picture source")?.remove();
    if (source) image.src = source;
    else image.removeAttribute("src");
  };
  const convert = async () => {
    const { rendition = "" } = image.dataset;
    image.hidden = true;
    try {
      await awaitRendition(rendition, notes, signal);
      image.addEventListener("error", () => notes.show("unplayable"), { signal });
      show(rendition);
    } catch (error) {
      if (!signal.aborted) notes.explain(error);
    }
  };

  image.addEventListener("load", () => {
    image.hidden = false;
    notes.show();
  });
  signal.addEventListener("abort", () => show(undefined)); // which ends its download
  if (!image.complete) notes.show("loading");
  if (image.complete && image.naturalWidth === 0) void convert();
  else image.addEventListener("error", convert, { once: true, signal });
}

function offerMotion(stage: HTMLElement, motion: HTMLVideoElement, notes: Notes, signal: AbortSignal): void {
  new Player(motion, notes, signal);
  for (const type of ["playing", "pause", "emptied"]) {
    motion.addEventListener(type, () => {
      motion.hidden = type !== "playing";
      if (type === "pause") motion.currentTime = 0;
    });
  }
  stage.querySelector("[data-motion]")?.addEventListener("click", (event) => {
    event.preventDefault();
    if (motion.paused) start(motion);
    else motion.pause();
  });

  // A press that stays in one place plays the motion for as long as it lasts.
  stage.querySelector(".stage-photo")?.addEventListener("pointerdown", (event) => {
    const { clientX, clientY } = event as PointerEvent;
    const press = new AbortController();
    const timer = setTimeout(() => signal.aborted || start(motion), PRESS);
    const end = () => {
      press.abort();
      clearTimeout(timer);
      motion.pause();
    };
    const moved = (to: PointerEvent) => Math.hypot(to.clientX - clientX, to.clientY - clientY) > 10 && end();
    const options = { signal: press.signal };
    window.addEventListener("pointermove", moved, options);
    window.addEventListener(
      "contextmenu",
      (menu) => (event as PointerEvent).button === 0 && menu.preventDefault(),
      options,
    );
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, end, options);
  });
}
