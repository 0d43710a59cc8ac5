import { Problem } from "../api";

/** Statuses after which the same request may yet succeed. */
const PASSING = [408, 409, 423, 429, 500, 502, 503, 504];
const LONGEST_PAUSE = 15_000;

/** Reports whether an error is the hub's last word, and not the network's doing. */
export function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && !PASSING.includes(error.status);
}

/** Makes an attempt again and again, until it succeeds, is refused or is aborted. */
export async function persist<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onWait: (why: string) => void,
): Promise<T> {
  for (let pause = 500; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    const began = performance.now();
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || isRefusal(error)) throw error;
      onWait(error instanceof Problem ? `Trying again: ${error.message}` : "Waiting for the network");
    }
    if (performance.now() - began > LONGEST_PAUSE) pause = 500;
    // By chance, so that a venue whose Wi-Fi comes back does not all ask at once.
    await rest(pause * (0.5 + Math.random()), signal);
    if (signal.aborted) throw signal.reason;
  }
}

/** Waits, but not past a sign that it is worth trying now. */
function rest(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const resting = new AbortController();
    const wake = () => {
      clearTimeout(timer);
      resting.abort();
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    window.addEventListener("online", wake, { signal: resting.signal });
    document.addEventListener("visibilitychange", wake, { signal: resting.signal });
    signal.addEventListener("abort", wake, { signal: resting.signal });
  });
}
