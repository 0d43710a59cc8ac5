// Fingers and the mouse on the stage: sideways to step, down to close, up for the details, and zoom.

import { showDetails } from "./panel";
import type { Side, Viewer } from "./viewer";
import { type Point, zoomOf } from "./zoom";

/** How far a pointer moves before it drags, and how far a drag goes before it acts, in pixels. */
const SLOP = 10;
const REACH = 70;
/** The height of a video's own controls, where a drag is theirs. */
const CONTROLS = 72;
/** The longest pause within a double tap, in milliseconds. */
const DOUBLE_TAP = 300;

export function listenToGestures(viewer: Viewer, signal: AbortSignal): void {
  const { host } = viewer;
  const pointers = new Map<number, Point>();
  let origin: Point = { x: 0, y: 0 };
  let gesture: "tap" | "sideways" | "upright" | "zoom" = "tap";
  let tapped = Number.NEGATIVE_INFINITY;
  let dragged = Number.NEGATIVE_INFINITY;

  const zoom = () => zoomOf(viewer.find(".stage"));
  const onStage = ({ target }: Event) =>
    target instanceof Element && target.closest(".stage") && !target.closest("a, audio, button:not(.play)");

  const down = (event: PointerEvent) => {
    const { target } = event;
    const onControls =
      target instanceof HTMLVideoElement && target.controls && target.clientHeight - event.offsetY < CONTROLS;
    if (event.button !== 0 || !onStage(event) || onControls) return;
    if (event.isPrimary) pointers.clear();
    origin = place(event);
    pointers.set(event.pointerId, origin);
    gesture = pointers.size > 1 ? "zoom" : "tap";
    slide(host, 0, 0);
  };

  const move = (event: PointerEvent) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = place(event);
    pointers.set(event.pointerId, now);
    const { x, y } = minus(now, origin);
    if (gesture === "tap" && Math.hypot(x, y) > SLOP) {
      gesture = zoom()?.zoomed ? "zoom" : Math.abs(x) > Math.abs(y) ? "sideways" : "upright";
    }
    if (gesture === "sideways") slide(host, x, 0);
    if (gesture === "upright") slide(host, 0, y);
    if (gesture !== "zoom") return;
    // A pinch is about the finger that did not move.
    const other = [...pointers.values()].find((point) => point !== now);
    const moved = minus(now, before);
    if (!other) return zoom()?.pan(moved);
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    zoom()?.by(distance(now, other) / Math.max(1, distance(before, other)), middle);
    zoom()?.pan({ x: moved.x / 2, y: moved.y / 2 });
  };

  const up = (event: PointerEvent) => {
    if (!pointers.delete(event.pointerId)) return;
    const { x, y } = event.type === "pointerup" ? minus(place(event), origin) : { x: 0, y: 0 };
    if (gesture === "tap") {
      const double = event.timeStamp - tapped < DOUBLE_TAP;
      if (double) zoom()?.by(zoom()?.zoomed ? 0 : 2.5, place(event));
      tapped = double ? Number.NEGATIVE_INFINITY : event.timeStamp;
      return;
    }
    dragged = event.timeStamp;
    const side: Side = x < 0 ? 1 : -1;
    if (gesture === "sideways" && Math.abs(x) > REACH && viewer.find(side < 0 ? ".viewer-previous" : ".viewer-next")) {
      void glide(host, -side * 100).then(() => viewer.step(side));
      return;
    }
    void glide(host, 0);
    if (gesture === "sideways" && Math.abs(x) > REACH) void viewer.step(side);
    if (gesture === "upright" && y < -REACH) showDetails(host, true);
    if (gesture === "upright" && y > REACH) {
      if (host.querySelector(".viewer")?.scrollTop) showDetails(host, false);
      else viewer.around.close();
    }
  };

  const wheel = (event: WheelEvent) => {
    // Where the details lie beneath the stage, the wheel leads to them. A touchpad's pinch comes with Ctrl.
    const article = host.querySelector(".viewer");
    const scrolls = article && article.scrollHeight > article.clientHeight;
    if (!onStage(event) || !zoom() || (scrolls && !event.ctrlKey && !zoom()?.zoomed)) return;
    event.preventDefault();
    zoom()?.by(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), place(event));
  };

  // A drag with the mouse ends in a click, which would play a video.
  const click = (event: MouseEvent) => {
    if (event.timeStamp - dragged > 50) return;
    event.preventDefault();
    event.stopPropagation();
  };

  host.addEventListener("pointerdown", down, { signal });
  window.addEventListener("pointermove", move, { signal });
  window.addEventListener("pointerup", up, { signal });
  window.addEventListener("pointercancel", up, { signal });
  host.addEventListener("wheel", wheel, { signal, passive: false });
  host.addEventListener("click", click, { signal, capture: true });
  host.addEventListener("dragstart", (event) => onStage(event) && event.preventDefault(), { signal });
}

const place = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });
const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const track = (host: HTMLElement) => host.querySelector<HTMLElement>(".viewer-track");

/** Has the stage, and the previews beside it, follow a finger. */
function slide(host: HTMLElement, x: number, y: number): void {
  track(host)?.style.setProperty("transform", `translate(${x}px, ${y}px)`);
}

/** Carries the stage on from where the finger left it, to a percentage of its width. */
async function glide(host: HTMLElement, percent: number): Promise<void> {
  const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 160;
  const from = track(host)?.style.transform ?? "none";
  slide(host, 0, 0);
  await track(host)?.animate({ transform: [from, `translate(${percent}%, 0)`] }, { duration, easing: "ease-out" })
    .finished;
}
