// A few words over the viewer, for a moment.

import { Problem } from "../api";

/** Says some words, or what went wrong, for a few seconds or until a signal ends. */
export function say(host: HTMLElement, what: unknown, until?: AbortSignal): void {
  const toast = document.createElement("p");
  toast.className = "viewer-toast sentence";
  toast.role = typeof what === "string" ? "status" : "alert";
  toast.textContent =
    typeof what === "string" ? what : what instanceof Problem ? what.message : "The hub cannot be reached.";
  host.querySelector(".viewer-toast")?.remove();
  host.append(toast);
  if (until) until.addEventListener("abort", () => toast.remove());
  else setTimeout(() => toast.remove(), 5000);
}
