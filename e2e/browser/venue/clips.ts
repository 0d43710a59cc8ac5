import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Place {
  lat: number;
  lon: number;
}

export const NORTH_STAND: Place = { lat: 40.4541, lon: -3.6883 };
export const SOUTH_STAND: Place = { lat: 40.4521, lon: -3.6883 };

export interface Clip {
  name: string;
  /** When it was shot; by default, a minute ago. */
  start?: Date;
  seconds?: number;
  place?: Place;
  /** The amplitude, in m/s², of the tremor in its sensor log. */
  shake?: number;
  /** What it heard, as ffmpeg's filters; by default, a tone. */
  sound?: string;
  /** More of ffmpeg's output options. */
  options?: string[];
}

export function minutesAgo(minutes: number): Date {
  return new Date((Math.floor(Date.now() / 1000) - minutes * 60) * 1000);
}

function ffmpeg(...args: string[]): void {
  execFileSync("ffmpeg", ["-v", "error", "-nostdin", ...args]);
}

/** Writes an H.264 and AAC test pattern, 320 pixels wide, and returns its path. */
export function writeClip(dir: string, clip: Clip) {
  const { name, start = minutesAgo(1), seconds = 2, place, sound = "sine", options = [] } = clip;
  const path = join(dir, name);
  ffmpeg(
    ..."-f lavfi -i testsrc2=size=320x180:rate=15 -f lavfi -i".split(" "),
    sound,
    ...`-t ${seconds} -c:v libx264 -preset ultrafast -qp 8 -g 15 -pix_fmt yuv420p -c:a aac`.split(" "),
    ...["-metadata", `title=${name}`, "-metadata", `creation_time=${start.toISOString()}`],
    ...(place ? ["-metadata", `location=+${place.lat.toFixed(4)}-${(-place.lon).toFixed(4).padStart(8, "0")}/`] : []),
    ...options,
    path,
  );
  return path;
}

/** Writes a JPEG, by default 1280 pixels wide, that holds no time, and returns its path. */
export function writePhoto(dir: string, name: string, source = "testsrc2=size=1280x720"): string {
  const path = join(dir, name);
  ffmpeg("-f", "lavfi", "-i", source, "-frames:v", "1", path);
  return path;
}

/** Returns how long a file runs, by its packets and not by what it states. */
export function decodedSeconds(path: string): number {
  const query = "-v error -show_entries packet=pts_time -of csv=p=0".split(" ");
  const times = execFileSync("ffprobe", [...query, path], { encoding: "utf8" }).match(/[\d.]+/g) ?? [];
  return Math.max(...times.map(Number));
}

/** Writes the plain sensor log of a hand that trembled at 4 Hz while it shot a clip. */
export function writeLog(dir: string, { name, start = minutesAgo(1), seconds = 2, shake = 0.1 }: Clip): void {
  const rows = ["time,x,y,z"];
  for (let t = -2; t < seconds + 2; t += 0.02) {
    rows.push(`${(start.getTime() / 1000 + t).toFixed(2)},${(shake * Math.sin(8 * Math.PI * t)).toFixed(4)},0,9.81`);
  }
  writeFileSync(join(dir, `${name}.csv`), `${rows.join("\n")}\n`);
}
