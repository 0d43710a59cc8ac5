/** A row of the log, with its time in milliseconds from the start of the recording. */
export type Reading = [at: number, cells: string];

/** The accelerometer and GPS. They are read from when the camera opens, so that a fix is ready. */
export class Sensors {
  /** Whether each has given a reading yet. */
  moving = false;
  located = false;
  private fix = "";
  private origin?: number;
  private readings: Reading[] = [];
  private opened = false;

  constructor(private readonly onFirstReading: () => void) {}

  /** Call it straight from a tap, or iOS refuses. Without either sensor, a clip is still recorded. */
  async open(): Promise<void> {
    if (this.opened) return;
    this.opened = true;
    const ios = window.DeviceMotionEvent as { requestPermission?(): Promise<string> } | undefined;
    await ios?.requestPermission?.().catch(() => {});
    window.addEventListener("devicemotion", ({ accelerationIncludingGravity: a, timeStamp }) => {
      if (a?.x == null || a.y === null || a.z === null) return;
      this.note("moving", timeStamp, `${a.x.toFixed(4)},${a.y.toFixed(4)},${a.z.toFixed(4)},,,`);
    });
    navigator.geolocation.watchPosition(
      ({ coords }) => {
        this.fix = `,,,${coords.latitude},${coords.longitude},${coords.accuracy}`;
        this.note("located", performance.now(), this.fix);
      },
      null,
      { enableHighAccuracy: true },
    );
  }

  /** Begins a log whose times count from now. A phone that stays put reports no new fix, so it opens with the last. */
  begin(): void {
    this.origin = performance.now();
    this.readings = this.fix ? [[0, this.fix]] : [];
  }

  /** Returns the readings since it was last called. */
  drain(): Reading[] {
    return this.readings.splice(0);
  }

  end(): void {
    this.origin = undefined;
  }

  private note(sensor: "moving" | "located", at: number, cells: string): void {
    if (this.origin !== undefined) this.readings.push([at - this.origin, cells]);
    if (this[sensor]) return;
    this[sensor] = true;
    this.onFirstReading();
  }
}

/** Returns readings as a log that the hub reads, given the recording's start in Unix milliseconds. */
export function logOf(readings: Reading[], start: number): Blob | undefined {
  const rows = readings.map(([at, cells]) => `${((start + at) / 1000).toFixed(4)},${cells}\n`);
  return rows.length ? new Blob(["time,x,y,z,lat,lon,accuracy\n", ...rows]) : undefined;
}
