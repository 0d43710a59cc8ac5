// The viewer's keys.

import { toggle } from "./stage";
import type { Viewer } from "./viewer";
import { zoomOf } from "./zoom";

export function listenToKeys(viewer: Viewer, signal: AbortSignal): void {
  const zoom = () => zoomOf(viewer.find(".stage"));
  const press = (tool: string) => viewer.find(`[data-tool=${tool}]`)?.click();
  const actions: Record<string, () => unknown> = {
    ArrowLeft: () => viewer.step(-1),
    ArrowRight: () => viewer.step(1),
    Escape: () => (zoom()?.zoomed ? zoom()?.by(0) : viewer.around.close()),
    " ": () => (viewer.find(".ensemble") ? press("all") : toggle(viewer.find(".stage"))),
    s: () => press("together"),
    f: () => press("favourite"),
    i: () => press("details"),
    "+": () => zoom()?.by(1.5),
    "=": () => zoom()?.by(1.5),
    "-": () => zoom()?.by(1 / 1.5),
  };
  for (let n = 1; n <= 9; n++) {
    actions[n] = () => {
      const choices = viewer.find(".ensemble") ? ".pane > button" : ".angles li:not([hidden]) .angle";
      viewer.host.querySelectorAll<HTMLElement>(choices)[n - 1]?.click();
    };
  }

  const onKey = (event: KeyboardEvent) => {
    const { key, target } = event;
    const action = actions[key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || document.fullscreenElement) return;
    const within = (selector: string) => target instanceof Element && target.closest(selector);
    if (within("input, textarea, select, .leaflet-container")) {
      if (key !== "Escape") return;
      viewer.host.focus({ preventScroll: true }); // closing would lose what was typed
    } else if (key === " " && within("button, summary, video, audio")) {
      return;
    } else {
      action();
    }
    event.preventDefault();
    event.stopPropagation();
  };
  // Before a video's own controls, which would seek as well, and the page beneath.
  document.addEventListener("keydown", onKey, { signal, capture: true });
}
