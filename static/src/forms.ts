/** Fills in the browser's time zone, and suggests all the others. */
export function offerZones(input: HTMLInputElement): void {
  input.value ||= new Intl.DateTimeFormat().resolvedOptions().timeZone;
  input.list?.append(...(Intl.supportedValuesOf?.("timeZone") ?? []).map((zone) => new Option(zone)));
}

export function offerPrint(button: HTMLButtonElement): void {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

/** Says on a form's button that it has been sent, until the next page comes. */
export function showBusy(form: HTMLFormElement): void {
  const button = form.querySelector(".primary");
  if (!button) return;
  const idle = button.textContent;
  // The button stays enabled: nothing tells a page that its navigation was stopped.
  form.addEventListener("submit", () => {
    button.textContent = form.dataset.busy ?? idle;
  });
  window.addEventListener("pageshow", () => {
    button.textContent = idle;
  });
}
