// Playing straight from a phone, which may never answer.

/** How long a phone may leave a waiting viewer without a byte, in milliseconds. */
const PATIENCE = 1200;
/** How long after a failure no phone is tried: a network that isolates one isolates all. */
const MEMORY = 10 * 60_000;
const FAILED_AT = "direct-failed-at";

/**
 * Calls fallBack, once, if a player's phone fails it. A browser reports a silent
 * phone after half a minute or never, so this watches for progress.
 */
export function watchDirect(media: HTMLMediaElement, fallBack: () => void): AbortController {
  const trial = new AbortController();
  const { signal } = trial;
  let timer = 0;

  const fail = () => {
    trial.abort();
    rememberFailure();
    fallBack();
  };
  const cued = () => media.preload === "auto" && media.readyState < media.HAVE_CURRENT_DATA;
  const starved = () => media.seeking || cued() || (!media.paused && media.readyState < media.HAVE_FUTURE_DATA);
  const wait = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => starved() && fail(), PATIENCE);
  };

  for (const type of ["loadstart", "play", "waiting", "seeking", "progress"]) {
    media.addEventListener(type, wait, { signal });
  }
  media.addEventListener("error", fail, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  return trial;
}

// A browser that blocks storage throws, and then simply tries the phone each time.

export function directFailedLately(): boolean {
  try {
    return Date.now() - Number(localStorage.getItem(FAILED_AT)) < MEMORY;
  } catch {
    return false;
  }
}

function rememberFailure(): void {
  try {
    localStorage.setItem(FAILED_AT, String(Date.now()));
  } catch {}
}
