import type * as L from "leaflet";
import { Ground, toLatLng } from "./ground";
import { handle, Ring, toggle } from "./handles";
import type { Layout, Square, VenueMap } from "./map";
import { Markers } from "./markers";
import { PlanPicture } from "./plan";
import { type Circle, crowdOf, distance, type Point } from "./projection";
import { Squares } from "./squares";

/** Returns the area that a layout's map opens on: the plan and sections, or else the venue. */
export function areaOf({ venue, plan, sections }: Layout): Circle | undefined {
  const main = plan ? { ...plan, radius: plan.width * 0.45 } : (venue ?? sections[0]);
  if (!main) return undefined;
  const radius = Math.max(main.radius, ...sections.map((section) => distance(main, section) + section.radius));
  return { lat: main.lat, lon: main.lon, radius };
}

/** The map that guests see. */
export class EventMap implements VenueMap {
  private readonly ground: Ground;
  private readonly reach: Ring;
  private readonly pin: L.Marker;
  private readonly markers: Markers;
  private readonly squares: Squares;
  private onPin?: (point: Point) => void;
  private onCentre?: (point: Point) => void;

  constructor(
    container: HTMLElement,
    readonly layout: Layout,
  ) {
    const ground = new Ground(container, "This event has no venue, and nothing here has a position yet.");
    this.ground = ground;
    const area = areaOf(layout);
    if (area) ground.show(area);
    new PlanPicture(ground).set(layout.plan);
    new Ring(ground, "venue").set(layout.venue);
    for (const section of layout.sections) {
      const ring = new Ring(ground, "section");
      ring.set(section);
      ring.label(section.name);
    }
    this.reach = new Ring(ground, "reach");
    this.markers = new Markers(ground);
    this.squares = new Squares(ground);
    this.pin = handle(ground, "pin", "Move the pin", (to, done) => done && this.onPin?.(to));
    ground.onPick = (point) => (this.onPin ?? this.onCentre)?.(point);
  }

  get placed(): boolean {
    return this.ground.placed;
  }

  setCircle(circle: Circle | null, onChange?: (circle: Circle) => void): void {
    if (circle) this.ground.reveal({ ...circle, radius: circle.radius * 1.5 });
    const change =
      onChange &&
      ((to: Circle) => {
        this.setCircle(to, onChange);
        onChange(to);
      });
    this.reach.set(circle, change);
    this.onCentre =
      change && ((point) => change({ ...point, radius: circle?.radius ?? Math.ceil(this.ground.reach / 3) }));
  }

  setPin(point: Point | null, onChange?: (point: Point) => void): void {
    if (point) {
      this.ground.reveal({ ...point, radius: 100 });
      this.pin.setLatLng(toLatLng(point));
    }
    toggle(this.ground, this.pin, !!point);
    if (onChange) this.pin.dragging?.enable();
    else this.pin.dragging?.disable();
    this.onPin =
      onChange &&
      ((to) => {
        this.setPin(to, onChange);
        onChange(to);
      });
  }

  setMarkers<P extends Point>(points: P[], onClick?: (point: P, together: P[]) => void): void {
    const crowd = this.placed ? undefined : crowdOf(points);
    if (crowd) this.ground.show(crowd);
    this.markers.set(points, onClick);
  }

  setSquares(squares: Square[]): void {
    this.squares.set(squares);
  }

  close(): void {
    const container = this.ground.map.getContainer();
    this.ground.map.remove();
    container.replaceChildren();
  }
}
