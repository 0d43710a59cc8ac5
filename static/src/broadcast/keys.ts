/** Returns the key of a plain press in lower case, or "" for one that is a repeat, a shortcut or typing. */
export function pressed(event: KeyboardEvent): string {
  const typing = event.target instanceof HTMLInputElement && event.target.type === "text";
  return typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toLowerCase();
}
