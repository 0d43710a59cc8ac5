// The hub's JSON API, as the pages' script uses it.

/** An item, as /api/v1/openapi.json describes it. */
export interface Item {
  id: string;
  event: string;
  name: string;
  guest: string;
  guest_id: string;
  device: string | null;
  caption: string;
  visibility: "event" | "named" | "private";
  kind: "photo" | "video" | "audio";
  content_type: string;
  size: number;
  start: string;
  time_source: string;
  duration: number;
  width: number | null;
  height: number | null;
  lat: number | null;
  lon: number | null;
  quality: number | null;
  quality_source: "accelerometer" | "picture" | null;
  curve?: (number | null)[];
  available: boolean;
  copies: { rack: string; available: boolean }[];
  favourite?: boolean;
  rendition?: boolean;
}

/** A refusal by the hub. Its message is fit to show. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

/** Calls a path under /api/v1, with a JSON body if one is given. It throws a Problem if the hub refuses. */
export async function api<T = void>(
  path: string,
  { method = "GET", body, signal }: { method?: string; body?: unknown; signal?: AbortSignal } = {},
): Promise<T> {
  const headers = body === undefined ? undefined : { "Content-Type": "application/json" };
  const answer = await fetch(`/api/v1${path}`, { method, headers, body: JSON.stringify(body), signal });
  if (!answer.ok) {
    // A proxy's answer is not JSON.
    const problem = await answer.json().catch(() => ({}));
    throw new Problem(answer.status, problem.detail ?? `the hub answered ${answer.status}`);
  }
  const text = await answer.text();
  return text ? JSON.parse(text) : (undefined as T);
}
