import { api } from "../api";

/** Returns how many milliseconds the hub's clock is ahead of this device's, by the quickest of a few round trips. */
export async function measureSkew(): Promise<number> {
  let best = { trip: Number.POSITIVE_INFINITY, skew: 0 };
  for (let i = 0; i < 4; i++) {
    const asked = Date.now();
    const { now } = await api<{ now: string }>("/clock");
    const trip = Date.now() - asked;
    if (trip < best.trip) best = { trip, skew: Date.parse(now) - asked - trip / 2 };
  }
  return Math.round(best.skew);
}
