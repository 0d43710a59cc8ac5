// The bar and the details: their links and forms, without leaving the viewer.

import { Notes } from "./notes";
import { fetchViewer } from "./pages";
import { awaitRendition } from "./rendition";
import { say } from "./toast";
import type { Viewer } from "./viewer";

/** Where the details stand beside the stage, and not beneath it. The style has the same width. */
const WIDE = "(min-width: 60rem)";

export function listenToPanel(viewer: Viewer, signal: AbortSignal): void {
  const { host } = viewer;
  const tools: Record<string, (control: HTMLElement) => unknown> = {
    leave: () => viewer.around.close(),
    previous: () => viewer.step(-1),
    next: () => viewer.step(1),
    retry: () => viewer.refresh({ anew: true }),
    details: () => showDetails(host, !detailsShown(host)),
    share: () => {
      host.classList.remove("bare");
      viewer.find("#share")?.scrollIntoView();
      viewer.find("#share button")?.focus({ preventScroll: true });
    },
    convert: async (link) => {
      const url = link.getAttribute("href") ?? "";
      try {
        await awaitRendition(url, new Notes(link.closest(".viewer") ?? host), signal);
        location.assign(url); // an attachment, so the page stays
      } catch (error) {
        if (!signal.aborted) say(host, error);
      }
    },
    copy: async (button) => {
      const field = button.parentElement?.querySelector("input");
      if (field) say(host, (await copy(field)) ? "Link copied" : "The link is selected. Copy it from there.");
    },
  };
  const click = (event: MouseEvent) => {
    const control = event.target instanceof Element ? event.target.closest<HTMLElement>("[data-tool]") : null;
    const use = tools[control?.dataset.tool ?? ""];
    if (!control || !use || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    use(control);
  };
  host.addEventListener("click", click, { signal });
  host.addEventListener("submit", (event) => submit(viewer, event), { signal });
}

async function submit(viewer: Viewer, event: SubmitEvent): Promise<void> {
  const form = event.target as HTMLFormElement;
  if (form.method !== "post" || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new URLSearchParams([...new FormData(form)] as string[][]);
  const { submitter } = event;
  if (submitter instanceof HTMLButtonElement && submitter.name) body.append(submitter.name, submitter.value);
  const { id } = viewer;
  form.ariaBusy = "true";
  try {
    const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const page = await fetchViewer(action, { method: "POST", body });
    viewer.pages.forget(id);
    if (viewer.id === id) await viewer.refresh({ page });
  } catch (error) {
    say(viewer.host, error);
  }
  form.ariaBusy = null;
}

/** Puts a fresh page's bar and details in place of an article's, and keeps the reader's place in them. */
export function replacePanel(article: HTMLElement, fresh: HTMLElement): void {
  const focused = article.querySelector<HTMLElement>(":focus");
  const { tool } = focused?.dataset ?? {};
  const card = focused?.closest("section[id]")?.id;
  for (const part of [".viewer-tools", ".viewer-details"]) {
    article.querySelector(part)?.replaceChildren(...(fresh.querySelector(part)?.childNodes ?? []));
  }
  restorePanel(article);
  if (focused?.isConnected) return;
  const problem = article.querySelector("#problem");
  problem?.closest("details")?.toggleAttribute("open", true);
  problem?.scrollIntoView({ block: "nearest" });
  const next = ["[autofocus]", `[data-tool="${tool}"]`, `[id="${card}"][tabindex]`].map((s) =>
    article.querySelector(s),
  );
  ((next.find(Boolean) ?? article.parentElement) as HTMLElement).focus();
}

/** Shows the controls that work only with script. */
export function restorePanel(article: HTMLElement): void {
  article.classList.add("scripted");
  for (const control of article.querySelectorAll<HTMLElement>("[data-scripted]")) control.hidden = false;
}

function detailsShown(host: HTMLElement): boolean {
  return matchMedia(WIDE).matches
    ? !host.classList.contains("bare")
    : Boolean(host.querySelector(".viewer")?.scrollTop);
}

export function showDetails(host: HTMLElement, shown: boolean): void {
  if (matchMedia(WIDE).matches) host.classList.toggle("bare", !shown);
  else host.querySelector(".viewer")?.scrollTo({ top: shown ? host.clientHeight * 0.3 : 0 });
}

/** Copies a field's text. Over plain HTTP there is no clipboard API, and the old command still works. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  field.focus();
  field.setSelectionRange(0, field.value.length);
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}
