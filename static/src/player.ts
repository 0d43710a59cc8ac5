// The player: straight from the phone where that works, and otherwise through the hub.

/** How long a phone may leave a waiting viewer without a byte, in milliseconds. */
const PATIENCE = 1500;
/** How long after a failure no phone is tried: a network that isolates one isolates all. */
const MEMORY = 10 * 60_000;
const FAILED_AT = "direct-failed-at";

/** Takes over a player whose source is the hub, before it has fetched anything. */
export function play(media: HTMLMediaElement): void {
  const { direct } = media.dataset;
  if (direct && media.paused && !failedLately()) {
    tryDirect(media, direct);
  } else {
    explainFailures(media);
  }
}

// A browser reports a silent phone after half a minute or never, so this watches for progress.
function tryDirect(media: HTMLMediaElement, direct: string): void {
  const viaHub = media.src;
  const trial = new AbortController();
  const { signal } = trial;
  let timer = 0;
  // Chromium pauses on an error, so media.paused does not say what the viewer wants.
  let playing = false;

  const fallBack = () => {
    trial.abort();
    clearTimeout(timer);
    rememberFailure();
    const { currentTime, playbackRate } = media;
    explainFailures(media);
    media.preload = "auto";
    media.src = viaHub;
    media.currentTime = currentTime;
    media.playbackRate = playbackRate;
    if (playing) start(media);
  };
  const noteIntent = (event: Event) => {
    playing = event.type === "play";
  };
  const starved = () => media.seeking || (!media.paused && media.readyState < media.HAVE_FUTURE_DATA);
  const wait = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => starved() && fallBack(), PATIENCE);
  };

  for (const type of ["play", "waiting", "seeking", "progress"]) media.addEventListener(type, wait, { signal });
  for (const type of ["play", "pause"]) media.addEventListener(type, noteIntent, { signal });
  media.addEventListener("error", fallBack, { signal });
  media.addEventListener("loadedmetadata", () => checkPicture(media), { signal });
  media.src = direct;
}

function explainFailures(media: HTMLMediaElement): void {
  media.addEventListener("loadedmetadata", () => checkPicture(media));
  media.addEventListener("error", async () => {
    // The element gives one error for a file that it cannot get and one that it cannot decode.
    const answer = await fetch(media.src, { method: "HEAD" }).catch(() => undefined);
    const reached = answer?.ok && media.error?.code !== MediaError.MEDIA_ERR_NETWORK;
    show(reached ? "unplayable" : "unreachable");
  });
}

// A browser without the video's codec plays the sound alone, and reports no error.
function checkPicture(media: HTMLMediaElement): void {
  if (media instanceof HTMLVideoElement && media.videoWidth === 0) show("unplayable");
}

function show(note: string): void {
  document.getElementById("rare")?.remove();
  document.getElementById(note)?.removeAttribute("hidden");
}

/** Shows a video's play button, since Chromium ignores a click on a video that has loaded nothing. */
export function offerPlay(button: HTMLButtonElement): void {
  const video = button.previousElementSibling;
  if (!(video instanceof HTMLVideoElement) || !video.paused) return;
  button.hidden = false;
  button.addEventListener("click", () => {
    video.focus();
    start(video);
  });
  video.addEventListener("play", () => button.remove());
}

function start(media: HTMLMediaElement): void {
  media.play().catch(() => {}); // an error has its own listener, and the controls remain
}

/** Hides the warning about a rare codec from a browser that has it. */
export function hideNeedlessNote(note: HTMLElement): void {
  note.hidden = document.createElement("video").canPlayType(note.dataset.type ?? "") !== "";
}

// A browser that blocks storage throws, and then simply tries the phone each time.

function failedLately(): boolean {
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
