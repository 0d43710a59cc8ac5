// The page of similar items.

import { isPlain } from "./browse/search";
import { openViewer } from "./viewer/open";

export function enhance(page: HTMLElement): void {
  // A search by a file cannot be gone back to without sending it again, so its matches open over it.
  const ids = [...page.querySelectorAll<HTMLElement>(".grid > li")].map((li) => li.dataset.id ?? "");
  page.addEventListener("click", (click) => {
    const id = (click.target as Element).closest(".tile")?.parentElement?.dataset.id;
    if (!id || !isPlain(click)) return;
    click.preventDefault();
    openViewer({ ids: () => ids, more: async () => {} }, id);
  });

  // A browser that is refused while it is still sending may show an error of its own in place of the hub's.
  const input = page.querySelector<HTMLInputElement>("[type=file]");
  input?.addEventListener("change", () => {
    const most = Number(input.dataset.mib);
    const tooLarge = (input.files?.[0]?.size ?? 0) > most * 2 ** 20;
    input.setCustomValidity(tooLarge ? `An example may be up to ${most} MiB. Trim it, or choose one frame.` : "");
    input.reportValidity();
  });
}
