// The map of an event. Importing this costs little: Leaflet comes when a map is opened.

import type { Circle, Point } from "./projection";

export type { Circle, Point };

export interface Section extends Circle {
  id: string;
  name: string;
}

/** A picture of the venue, centred on its point. */
export interface Plan extends Point {
  url: string;
  /** Metres from its left edge to its right. */
  width: number;
  /** Degrees clockwise. */
  rotation: number;
}

/** The part of an event that a map shows. */
export interface Layout {
  venue?: Circle;
  plan?: Plan;
  sections: Section[];
}

/** One cell of a crowd map. */
export interface Square {
  southWest: Point;
  northEast: Point;
  /** From 0, the lightest, to 4. */
  shade: number;
  label: string;
}

export interface VenueMap {
  readonly layout: Layout;
  /** False until the event, a circle, a pin or a marker says where the map is. Till then nothing can be picked. */
  readonly placed: boolean;
  /** With onChange, the circle can be dragged and sized, and a tap or Enter puts it there, even if there was none. */
  setCircle(circle: Circle | null, onChange?: (circle: Circle) => void): void;
  /** With onChange, the pin can be dragged, and a tap or Enter puts it there, even if there was none. */
  setPin(point: Point | null, onChange?: (point: Point) => void): void;
  /** Markers that would overlap become one, which zooms in until it cannot, and then gives onClick all of them. */
  setMarkers<P extends Point>(points: P[], onClick?: (point: P, together: P[]) => void): void;
  setSquares(squares: Square[]): void;
  close(): void;
}

/** Fills a container, which may be resized or hidden later, with the map of an event. */
export async function openMap(container: HTMLElement, eventID: string): Promise<VenueMap> {
  const [answer, { EventMap }] = await Promise.all([
    fetch(`/api/v1/events/${eventID}`),
    import("./event-map"),
    loadStyle(),
  ]);
  if (!answer.ok) throw new Error("The map cannot be loaded.");
  return new EventMap(container, await answer.json());
}

let style: Promise<unknown> | undefined;

/** Adds the map's style to the page, once. Leaflet measures wrongly without it. */
export function loadStyle(): Promise<unknown> {
  style ??= new Promise((resolve, reject) => {
    const link = document.createElement("link");
    link.rel = "stylesheet";
    link.href = new URL("map.css", import.meta.url).href;
    link.onload = resolve;
    link.onerror = () => {
      style = undefined;
      reject(new Error("The map cannot be loaded."));
    };
    document.head.append(link);
  });
  return style;
}
