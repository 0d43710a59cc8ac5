// The things on a venue's form that the map shows. The form's fields are the
// only record of where each is: dragging writes them, and drawing reads them.

import type * as L from "leaflet";
import { type Ground, toLatLng } from "./ground";
import { handle, Ring, toggle } from "./handles";
import { PlanPicture } from "./plan";
import { type Circle, distance, offsetOf, type Point, pointAt, radian } from "./projection";

/** Reads a position in the form that the hub and this page write it. */
export function plainPoint(text: string): Point | undefined {
  const [, lat, lon] = /^(-?\d+(?:\.\d+)?), (-?\d+(?:\.\d+)?)$/.exec(text)?.map(Number) ?? [];
  return lat !== undefined && lon !== undefined && Math.abs(lat) <= 90 && Math.abs(lon) <= 180
    ? { lat, lon }
    : undefined;
}

export abstract class Shape {
  constructor(
    protected readonly ground: Ground,
    readonly fields: HTMLElement,
  ) {}

  get name(): string {
    return this.fields.querySelector("legend")?.textContent ?? (this.input("name")?.value || "New section");
  }

  /** Its position and its size, unless it is removed or they cannot be read. */
  get area(): Circle | undefined {
    const [point, size] = [plainPoint(this.input("at")?.value ?? ""), this.input("size")];
    const radius = Number(size?.value || size?.placeholder);
    return point && radius > 0 && !this.input("remove")?.checked ? { ...point, radius } : undefined;
  }

  /** Draws it, with handles if it is the one being moved. */
  abstract draw(chosen: boolean): void;

  input(role: "name" | "at" | "size" | "turn" | "remove"): HTMLInputElement | null {
    return this.fields.querySelector(`[data-${role}]`);
  }

  write(role: "at" | "size" | "turn", value: Point | number): void {
    const input = this.input(role);
    if (!input) return;
    input.value = typeof value === "number" ? `${value}` : `${value.lat.toFixed(6)}, ${value.lon.toFixed(6)}`;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** The venue, or a section. */
export class RoundShape extends Shape {
  private readonly isSection = this.input("name") !== null;
  private readonly ring = new Ring(this.ground, this.isSection ? "section" : "venue");

  draw(chosen: boolean): void {
    const { area } = this;
    const change = (to: Circle) => {
      if (to.radius === area?.radius) this.write("at", to);
      else this.write("size", to.radius);
    };
    this.ring.set(area, chosen ? change : undefined);
    if (this.isSection) this.ring.label(this.name);
  }
}

export class PlanShape extends Shape {
  private readonly picture = new PlanPicture(this.ground);
  private readonly grips: Record<"move" | "size" | "turn", L.Marker> = {
    move: handle(this.ground, "move", "Move the plan", (to) => this.write("at", to)),
    size: handle(this.ground, "size", "Resize the plan", (to) => {
      if (this.area) this.write("size", Math.max(Math.round(20 * distance(this.area, to)) / 10, 1));
    }),
    turn: handle(this.ground, "turn", "Turn the plan", (to) => {
      const { x, y } = offsetOf(this.area ?? to, to);
      this.write("turn", Math.round((10 * Math.atan2(x, y)) / radian) / 10);
    }),
  };

  /** Its size is a width, where a circle's is a radius. */
  override get area(): Circle | undefined {
    const typed = super.area;
    return typed && { ...typed, radius: typed.radius / 2 };
  }

  draw(chosen: boolean): void {
    const { area, grips } = this;
    const rotation = Number(this.input("turn")?.value);
    this.picture.set(area && { ...area, width: 2 * area.radius, rotation, url: this.fields.dataset.picture ?? "" });
    if (area) {
      const toward = (bearing: number, metres: number) =>
        toLatLng(pointAt(area, { x: metres * Math.sin(bearing * radian), y: metres * Math.cos(bearing * radian) }));
      grips.move.setLatLng(toLatLng(area));
      grips.size.setLatLng(toward(rotation + 90, area.radius));
      grips.turn.setLatLng(toward(rotation, area.radius * 0.6));
    }
    for (const grip of Object.values(grips)) toggle(this.ground, grip, chosen && !!area);
  }
}
