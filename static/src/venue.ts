// What script adds to the forms that create an event, lay it out and print its cards.

import { canLocate, locate } from "./position";

/** Has a button fill in the position beside it. */
export function offerHere(button: HTMLButtonElement): void {
  const input = button.closest("fieldset")?.querySelector<HTMLInputElement>("[data-at]");
  const label = button.lastElementChild;
  if (!input || !label || !canLocate) return;
  const idle = label.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    label.textContent = "Locating…";
    const here = await locate().catch(() => undefined);
    label.textContent = here ? idle : "No position; paste one instead";
    if (!here) return;
    input.value = `${here.lat.toFixed(5)}, ${here.lon.toFixed(5)}`;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  });
}

/** Redraws the cards as their options change, so that what is printed is what was chosen. */
export function previewCards(form: HTMLFormElement): void {
  let latest: AbortController | undefined;
  form.addEventListener("input", async () => {
    latest?.abort();
    latest = new AbortController();
    const body = new URLSearchParams([...new FormData(form)] as string[][]);
    try {
      const answer = await fetch(form.action, { method: "POST", body, signal: latest.signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const part of [".sheets", ".sheet-count", ".wifi-problem"]) {
        const fresh = page.querySelector(part);
        if (fresh) document.querySelector(part)?.replaceWith(fresh);
      }
    } catch {
      // A later change took its place, or the hub is out of reach, which the form's button will show.
    }
  });
}
