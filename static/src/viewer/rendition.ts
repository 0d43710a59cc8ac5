// Asking the hub for a rendition, and showing how far it has got.

import { Problem } from "../api";
import type { Notes } from "./notes";

/** Returns once a rendition is made, or throws why it cannot be. */
export async function awaitRendition(url: string, notes: Notes, signal?: AbortSignal): Promise<void> {
  // One that is ready answers at once, and needs no note.
  const noting = setTimeout(() => notes.progress(0), 300);
  try {
    for (;;) {
      // The hub holds each request for a few seconds. The range keeps the last one's answer small.
      const answer = await fetch(url, { headers: { Range: "bytes=0-0" }, cache: "no-store", signal });
      if (answer.ok) return;
      const { progress, detail } = await answer.json();
      if (typeof progress !== "number") throw new Problem(answer.status, detail);
      notes.progress(progress);
    }
  } finally {
    clearTimeout(noting);
    notes.show();
  }
}
