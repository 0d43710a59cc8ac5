// The azimuthal equidistant projection: distances and bearings from an origin
// are true, and neither the date line nor a pole is a special place.

export interface Point {
  lat: number;
  lon: number;
}

export interface Circle extends Point {
  /** In metres. */
  radius: number;
}

/** Metres east and north of an origin. */
export interface Offset {
  x: number;
  y: number;
}

const earthRadius = 6_371_008.8;
export const radian = Math.PI / 180;
const { sin, cos, atan2, hypot } = Math;

export function offsetOf(origin: Point, point: Point): Offset {
  const [from, lat, lon] = [origin.lat * radian, point.lat * radian, (point.lon - origin.lon) * radian];
  const east = cos(lat) * sin(lon);
  const north = cos(from) * sin(lat) - sin(from) * cos(lat) * cos(lon);
  const up = sin(from) * sin(lat) + cos(from) * cos(lat) * cos(lon);
  const [reach, bearing] = [earthRadius * atan2(hypot(east, north), up), atan2(east, north)];
  return { x: reach * sin(bearing), y: reach * cos(bearing) };
}

export function pointAt(origin: Point, { x, y }: Offset): Point {
  const [from, arc, bearing] = [origin.lat * radian, hypot(x, y) / earthRadius, atan2(x, y)];
  const [east, north, up] = [sin(arc) * sin(bearing), sin(arc) * cos(bearing), cos(arc)];
  const [outward, polar] = [up * cos(from) - north * sin(from), up * sin(from) + north * cos(from)];
  const lon = origin.lon + atan2(east, outward) / radian;
  return { lat: atan2(polar, hypot(outward, east)) / radian, lon: lon - 360 * Math.round(lon / 360) };
}

export function distance(from: Point, to: Point): number {
  const { x, y } = offsetOf(from, to);
  return hypot(x, y);
}

/** Returns a circle around most of some points, so that a few far away do not shrink the rest to a dot. */
export function crowdOf(points: Point[]): Circle | undefined {
  const [first] = points;
  if (!first) return undefined;
  const rank = (share: number, of: (point: Point) => number) =>
    points.map(of).sort((a, b) => a - b)[Math.floor(points.length * share)] ?? 0;
  const median = (axis: keyof Offset) => rank(0.5, (point) => offsetOf(first, point)[axis]);
  const middle = pointAt(first, { x: median("x"), y: median("y") });
  const radius = rank(0.9, (point) => distance(middle, point));
  return { ...middle, radius: Math.max(radius, 50) };
}
