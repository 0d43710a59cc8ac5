// While work is under way, leaving the page asks first and the screen stays on.

let busy = false;
let awake: Promise<WakeLockSentinel | undefined> | undefined;

function warn(leaving: BeforeUnloadEvent): void {
  leaving.preventDefault();
  leaving.returnValue = true; // for Chrome before 119
}

function stayAwake(): void {
  // It is missing over plain HTTP, and refused on a low battery.
  if (busy && !document.hidden) awake = navigator.wakeLock?.request("screen").catch(() => undefined);
}

// The browser lets go of the screen whenever the page is hidden.
document.addEventListener("visibilitychange", stayAwake);

export function holdPage(hold: boolean): void {
  if (hold === busy) return;
  busy = hold;
  if (hold) {
    window.addEventListener("beforeunload", warn);
    stayAwake();
  } else {
    window.removeEventListener("beforeunload", warn);
    awake?.then((lock) => lock?.release());
  }
}
