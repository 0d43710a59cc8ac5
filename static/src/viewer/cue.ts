// Where and how a clip begins, when that is not at rest at its start.

export interface Cue {
  /** In seconds from the clip's start. */
  at: number;
  playing: boolean;
  /** Whether other angles play beside it. */
  together?: boolean;
}

/** Returns the cue in an item's URL, if it has one. */
export function cueOf(url: string, playing: boolean): Cue | undefined {
  const query = new URL(url).searchParams;
  const [t, together] = [Number(query.get("t")), query.has("together")];
  const at = Number.isFinite(t) ? Math.max(t, 0) : 0;
  return at > 0 || playing || together ? { at, playing, together } : undefined;
}
