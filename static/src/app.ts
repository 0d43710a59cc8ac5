// What script adds to pages that already work without it.

import { offerPrint, offerZones, showBusy } from "./forms";

function each<E extends Element>(selector: string, enhance: (element: E) => void): void {
  document.querySelectorAll<E>(selector).forEach(enhance);
}

each<HTMLElement>(".viewer", async (article) => (await import("./viewer/alone")).enhance(article));
each("[list=zones]", offerZones);
each("[data-print]", offerPrint);
each("[data-busy]", showBusy);
each<HTMLElement>("[data-browse]", async (gallery) => (await import("./browse/browse")).browse(gallery));
each<HTMLElement>("[data-similar]", async (page) => (await import("./similar")).enhance(page));
each<HTMLElement>("[data-moments]", async (page) => (await import("./moments")).enhance(page));
each<HTMLButtonElement>("[data-here]", async (button) => (await import("./venue")).offerHere(button));
each<HTMLFormElement>("[data-cards]", async (form) => (await import("./venue")).previewCards(form));
each<HTMLFormElement>("[data-layout]", async (form) => (await import("./map/editor")).editLayout(form));
each<HTMLElement>("[data-upload]", async (page) => (await import("./upload/page")).enhance(page));
each<HTMLElement>("[data-record]", async (page) => (await import("./record/page")).enhance(page));
each<HTMLElement>("[data-desk]", async (desk) => (await import("./broadcast/desk")).enhance(desk));
each<HTMLElement>("[data-wall]", async (screen) => (await import("./broadcast/wall")).enhance(screen));
each<HTMLFormElement>("[data-mine]", async (form) => (await import("./mine")).countSelection(form));
each<HTMLElement>("[data-review]", async (queue) => (await import("./organiser/queue")).enhance(queue));
each<HTMLElement>("[data-fresh]", async (part) => (await import("./organiser/fresh")).keepFresh(part));
each<HTMLInputElement>("[data-select]", (input) => input.select());
