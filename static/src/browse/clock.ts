export const MINUTE = 60_000;

/** Writes times, given in Unix milliseconds, in the event's zone. */
export class Clock {
  private readonly days: Intl.DateTimeFormat;
  private readonly times: Intl.DateTimeFormat;
  /** By the quarter of an hour, within which no zone's day changes. A layout asks about every tile. */
  private readonly knownDays = new Map<number, string>();

  constructor(timeZone: string) {
    this.days = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium" });
    this.times = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" });
  }

  day(time: number): string {
    const quarter = Math.floor(time / (15 * MINUTE));
    const day = this.knownDays.get(quarter) ?? this.days.format(time);
    this.knownDays.set(quarter, day);
    return day;
  }

  /** Leaves out the day if it is that of `beside`, and the seconds of a whole minute. */
  at(time: number, beside = Date.now()): string {
    const clock = this.times.format(time).replace(/:00$/, "");
    return this.day(time) === this.day(beside) ? clock : `${this.day(time)}, ${clock}`;
  }

  span(from: number, to: number): string {
    return from === to ? this.at(from) : `${this.at(from)} to ${this.at(to, from)}`;
  }
}

export function wholeMinute(time: number): number {
  return Math.floor(time / MINUTE) * MINUTE;
}
