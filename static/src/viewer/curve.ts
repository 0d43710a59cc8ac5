// The steadiness curve as a second scrubber: it follows playback, and seeks.

import { start } from "../player";

export function followCurve(host: HTMLElement, signal: AbortSignal): void {
  const parts = () => ({
    media: host.querySelector<HTMLMediaElement>(".stage > video, .stage > audio"),
    slider: host.querySelector<HTMLInputElement>(".curve input"),
  });
  const draw = () => {
    const { media, slider } = parts();
    if (!media || !slider) return;
    slider.valueAsNumber = media.currentTime;
    slider.ariaValueText = `${Math.floor(media.currentTime)} seconds`;
    slider.parentElement?.style.setProperty("--played", `${(100 * slider.valueAsNumber) / Number(slider.max)}%`);
  };
  const seek = ({ target }: Event) => {
    const { media, slider } = parts();
    if (!media || !slider || target !== slider) return;
    media.currentTime = slider.valueAsNumber;
    if (media.readyState === media.HAVE_NOTHING) start(media);
    draw();
  };
  // A player's events do not bubble.
  host.addEventListener("timeupdate", draw, { signal, capture: true });
  host.addEventListener("input", seek, { signal });
}
