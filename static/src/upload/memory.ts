// What the page keeps in the browser. Where storage is blocked or full, it keeps nothing.

/** Keeps a value in the browser, or with undefined forgets it. */
export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

/** Returns the values whose keys start with a prefix, in the order of their keys. */
export function recall<T>(prefix: string): T[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.sort().map((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}
