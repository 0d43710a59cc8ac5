import * as L from "leaflet";
import { type Ground, toLatLng, toPoint } from "./ground";
import { type Circle, distance, type Point, pointAt } from "./projection";

const arrows: Record<string, L.PointTuple> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Returns a marker that is moved by dragging, or by the arrow keys (finely with Shift). */
export function handle(
  { map }: Ground,
  look: "move" | "size" | "turn" | "pin",
  title: string,
  onMove: (to: Point, done: boolean) => void,
): L.Marker {
  const icon = L.divIcon({ className: `map-handle map-${look}`, iconSize: [44, 44] });
  const marker = L.marker([0, 0], { icon, title, draggable: true, zIndexOffset: 10_000 });
  marker.on("drag", () => onMove(toPoint(marker.getLatLng()), false));
  marker.on("dragend", () => onMove(toPoint(marker.getLatLng()), true));
  marker.on("click", () => {}); // or else the map would take the click as a pick
  marker.on("keydown", (event) => {
    const key = (event as L.LeafletKeyboardEvent).originalEvent;
    const arrow = arrows[key.key];
    if (!arrow) return;
    L.DomEvent.stop(key);
    const to = map.project(marker.getLatLng()).add(L.point(arrow).multiplyBy(key.shiftKey ? 1 : 10));
    onMove(toPoint(map.unproject(to)), true);
    map.panInside(marker.getLatLng(), { padding: [22, 22], animate: false });
  });
  return marker;
}

/** Puts a layer on the map or takes it off, and leaves alone one that is as wanted, so that it keeps the focus. */
export function toggle({ map }: Ground, layer: L.Layer, shown: boolean): void {
  if (shown) map.addLayer(layer);
  else map.removeLayer(layer);
}

/** A circle on the ground, with a handle at its middle and one on its edge while it can be changed. */
export class Ring {
  private circle: Circle = { lat: 0, lon: 0, radius: 1 };
  private onChange?: (circle: Circle) => void;
  readonly outline: L.Circle;
  private readonly middle: L.Marker;
  private readonly edge: L.Marker;

  constructor(
    private readonly ground: Ground,
    look: "venue" | "section" | "reach",
  ) {
    this.outline = L.circle([0, 0], { radius: 1, className: `map-${look}`, interactive: false });
    const change = (to: Partial<Circle>, done: boolean) => {
      this.draw({ ...this.circle, ...to });
      if (done) this.onChange?.(this.circle);
    };
    this.middle = handle(ground, "move", "Move the circle", change);
    this.edge = handle(ground, "size", "Resize the circle", (to, done) =>
      change({ radius: Math.max(Math.round(distance(this.circle, to)), 1) }, done),
    );
  }

  set(circle: Circle | null | undefined, onChange?: (circle: Circle) => void): void {
    this.onChange = onChange;
    if (circle) this.draw({ lat: circle.lat, lon: circle.lon, radius: circle.radius });
    toggle(this.ground, this.outline, !!circle);
    for (const grip of [this.middle, this.edge]) toggle(this.ground, grip, !!circle && !!onChange);
  }

  /** Writes a name at the circle's foot, clear of the markers and the handle that are near its middle. */
  label(name: string): void {
    const text = document.createElement("bdi");
    text.textContent = name;
    this.outline.unbindTooltip().bindTooltip(text, {
      permanent: true,
      direction: "center",
      offset: [0, this.onChange ? 18 : 6],
      className: "map-label",
    });
    this.placeLabel();
  }

  private placeLabel(): void {
    this.outline.getTooltip()?.setLatLng(toLatLng(pointAt(this.circle, { x: 0, y: -this.circle.radius })));
  }

  private draw(circle: Circle): void {
    this.circle = circle;
    this.outline.setLatLng(toLatLng(circle)).setRadius(circle.radius);
    this.placeLabel();
    this.middle.setLatLng(toLatLng(circle));
    this.edge.setLatLng(toLatLng(pointAt(circle, { x: circle.radius, y: 0 })));
  }
}
