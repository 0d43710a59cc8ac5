// The upload page: its form, and the list that says which files are safe.

import { rememberChoices } from "./choices";
import type { Entry, State } from "./entry";
import { holdPage } from "./hold";
import { PlaceOffer } from "./place";
import { Queue } from "./queue";
import { bytes, count, part } from "./row";

/** The list puts what needs the guest first. */
const GROUPS: State[][] = [["missing"], ["refused"], ["ready", "queued", "sending"], ["safe"]];

export function enhance(page: HTMLElement): void {
  const { event = "", scope = "" } = page.dataset;
  const form = part<HTMLFormElement>(page, "form");
  const input = part<HTMLInputElement>(form, "[type=file]");
  const choices = rememberChoices(form, scope);
  const places = new PlaceOffer(part(page, "#place-offer"), event);
  const queue = new Queue(event, scope, () => {
    show(page, queue);
    holdPage(queue.in("ready", "queued", "sending").length > 0);
    if (queue.in("sending").length) return; // the offer would push the list about
    const unplaced = queue.in("safe").filter(({ note }) => note.unplaced);
    places.show(unplaced.map((entry) => ({ ...entry.note, id: entry.note.item ?? "", done: () => entry.placed() })));
  });

  const take = () => {
    queue.pick([...(input.files ?? [])]);
    input.value = ""; // so that the same file can be picked again
  };
  input.addEventListener("change", take);
  input.required = false;
  take();
  acceptDrops(part(form, ".drop"), (files) => queue.pick(files));

  form.addEventListener("submit", (submit) => {
    submit.preventDefault();
    const ready = queue.in("ready");
    if (!ready.length) return input.click();
    for (const entry of ready) entry.enqueue(choices());
    part(page, "#queue h2").focus();
  });
  part(page, "#clear").addEventListener("click", () => {
    for (const entry of queue.in("safe")) entry.remove();
  });
  part(page, "#section-choice")?.remove();
  page.classList.add("scripted");
}

function acceptDrops(zone: HTMLElement, take: (files: File[]) => void): void {
  // The whole window takes them: a drop that missed would open the file in place of the page.
  window.addEventListener("dragover", (drag) => {
    drag.preventDefault();
    zone.classList.add("over");
  });
  window.addEventListener("dragleave", () => zone.classList.remove("over"));
  window.addEventListener("drop", (drop) => {
    drop.preventDefault();
    zone.classList.remove("over");
    take([...(drop.dataTransfer?.files ?? [])]);
  });
}

/** Changes an element's text only if it differs, or a screen reader would say it again. */
function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

function show(page: HTMLElement, queue: Queue): void {
  const [ready, safe] = [queue.in("ready").length, queue.in("safe").length];
  const all = queue.entries.length;
  part(page, "#queue").hidden = !all;
  part(page, "#outcomes").hidden = all > 0;
  part(page, "#clear").hidden = !safe;
  write(part(page, "form .primary"), ready ? `Upload ${count(ready, "file")}` : "Upload");
  write(part(page, "#again"), reminder(queue.in("missing")));
  write(
    part(page, "#queue h2"),
    ready === all ? `${count(all, "file")} ready` : `${safe} of ${count(all, "file")} safe`,
  );

  const counted = queue.in("queued", "sending", "safe", "missing");
  const sum = (of: (entry: Entry) => number) => counted.reduce((total, entry) => total + of(entry), 0);
  const [sent, size] = [sum((entry) => entry.sent), sum((entry) => entry.note.size)];
  const sending = queue.in("sending");
  const bar = part<HTMLProgressElement>(page, "#overall");
  bar.hidden = !sending.length;
  bar.value = sent / size || 0;
  write(part(page, "#pace"), advice(sending, `${bytes(sent)} of ${bytes(size)}`, ready, safe === all));

  const list = part(page, "#queue ul");
  let next = list.firstElementChild;
  for (const { row } of GROUPS.flatMap((states) => queue.in(...states))) {
    if (row.element === next) next = next.nextElementSibling;
    else list.insertBefore(row.element, next);
  }
}

function reminder(missing: Entry[]): string {
  const names = missing.slice(0, 3).map(({ note }) => `\u2068${note.name}\u2069`); // isolated, as by <bdi>
  const more = missing.length > names.length ? ` and ${missing.length - names.length} more in the list` : "";
  return missing.length
    ? `${count(missing.length, "file")} did not finish. Pick again: ${names.join(", ")}${more}.`
    : "";
}

function advice(sending: Entry[], progress: string, ready: number, allSafe: boolean): string {
  if (sending.length && sending.every((entry) => entry.delay)) {
    return "Paused. Keep this page open, and it goes on by itself.";
  }
  if (sending.length) return `${progress}. Keep this page open.`;
  if (ready) return "Nothing is sent until you press Upload.";
  return allSafe ? "They are on the hub. You can close this page." : "";
}
