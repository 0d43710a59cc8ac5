import * as L from "leaflet";
import { type Ground, toLatLng } from "./ground";
import { distance, type Point } from "./projection";

/** The side, in pixels, of the squares in which points share a marker. */
const cell = 52;

/** Points closer than this, in metres, are at one place for all that a phone can tell. */
const apart = 2;

/** Shows any number of points with at most one marker for each square of the view. */
export class Markers {
  private points: Point[] = [];
  private onClick?: (point: Point, together: Point[]) => void;
  private groups = new Map<string, Point[]>();
  /** A square keeps its marker, and so the focus, while the map pans and points arrive. */
  private readonly shown = new Map<string, L.Marker>();

  constructor(private readonly ground: Ground) {
    ground.map.on("moveend viewreset", () => this.draw());
  }

  set<P extends Point>(points: P[], onClick?: (point: P, together: P[]) => void): void {
    this.points = points;
    this.onClick = onClick as Markers["onClick"];
    this.draw();
  }

  private draw(): void {
    const { map } = this.ground;
    const view = map.getPixelBounds();
    this.groups = new Map();
    for (const point of this.points) {
      const at = map.project(toLatLng(point));
      if (!view.contains(at)) continue;
      const square = at.divideBy(cell).floor().toString();
      const group = this.groups.get(square) ?? [];
      group.push(point);
      this.groups.set(square, group);
    }
    for (const [square, marker] of this.shown) {
      if (this.groups.has(square)) continue;
      marker.remove();
      this.shown.delete(square);
    }
    for (const [square, group] of this.groups) {
      const marker = this.shown.get(square) ?? this.add(square);
      const element = marker.setLatLng(this.middleOf(group)).getElement();
      element?.setAttribute("aria-label", group.length === 1 ? "1 item" : `${group.length} items`);
      element?.setAttribute("data-count", group.length === 1 ? "" : `${group.length}`);
    }
  }

  private middleOf(group: Point[]): L.LatLng {
    const { map } = this.ground;
    const sum = group.reduce((total, point) => total.add(map.project(toLatLng(point))), L.point(0, 0));
    return map.unproject(sum.divideBy(group.length));
  }

  private add(square: string): L.Marker {
    const icon = L.divIcon({ className: "map-marker", iconSize: [44, 44] });
    const marker = L.marker([0, 0], { icon, autoPanOnFocus: false }).addTo(this.ground.map);
    marker.on("click", () => this.open(square));
    marker.on("keydown", (event) => {
      const key = (event as L.LeafletKeyboardEvent).originalEvent;
      if (key.key !== "Enter" && key.key !== " ") return;
      L.DomEvent.stop(key);
      this.open(square);
    });
    this.shown.set(square, marker);
    return marker;
  }

  private open(square: string): void {
    const { map } = this.ground;
    const group = this.groups.get(square) ?? [];
    const [first] = group;
    if (!first) return;
    if (map.getZoom() < map.getMaxZoom() && group.some((point) => distance(first, point) > apart)) {
      map.setView(this.middleOf(group), map.getZoom() + 2, { animate: false });
      map.getContainer().focus({ preventScroll: true });
    } else {
      this.onClick?.(first, group);
    }
  }
}
