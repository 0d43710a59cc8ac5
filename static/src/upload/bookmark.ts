import { Problem } from "../api";

/** What it takes to go on with an upload. */
export interface Bookmark {
  /** The upload's, on the hub. */
  path: string;
  /** Tells what was being sent. */
  print: string;
}

const TUS = { "Tus-Resumable": "1.0.0" };
const SAMPLES = 8;
const SAMPLE_SIZE = 16 << 10;

/**
 * Tells a file from another by samples of its content. Its name and date will
 * not do: an iPhone calls many files image.jpg, and dates each when it is picked.
 */
export async function fingerprint(file: Blob): Promise<string> {
  const step = Math.max(0, file.size - SAMPLE_SIZE) / (SAMPLES - 1);
  const starts = Array.from({ length: SAMPLES }, (_, i) => Math.round(i * step));
  const samples = await new Blob(starts.map((at) => file.slice(at, at + SAMPLE_SIZE))).arrayBuffer().catch(() => {
    throw new Problem(400, "this browser can no longer read the file; pick it again");
  });
  // FNV-1a, since crypto.subtle is missing over plain HTTP.
  const hash = new Uint8Array(samples).reduce((h, byte) => Math.imul(h ^ byte, 0x01000193), 0x811c9dc5);
  return `${file.size} ${hash}`;
}

/** Asks the hub how much of an upload it has and, if that is all, which item it became. */
export async function inquire({ path }: Bookmark): Promise<{ sent: number; item: string | null }> {
  const { headers } = await fetch(path, { method: "HEAD", headers: TUS });
  return { sent: Number(headers.get("Upload-Offset")), item: headers.get("Hyrax-Item") };
}

/** Has the hub erase an unfinished upload. If it cannot be reached, the upload expires. */
export function cancel({ path }: Bookmark): void {
  fetch(path, { method: "DELETE", headers: TUS, keepalive: true }).catch(() => {});
}
