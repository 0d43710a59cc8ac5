/**
 * Has a button fill in its form's place, and then submit the form if it is that
 * kind of button. Its data-locate is the radius to use if none was typed.
 */
export function offerPosition(button: HTMLButtonElement): void {
  const { form, lastElementChild: label } = button;
  // Over plain HTTP the API is there, but always refuses.
  if (!form || !label || !window.isSecureContext || !navigator.geolocation) return;
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  const idle = label.textContent;

  const found = ({ coords }: GeolocationPosition) => {
    label.textContent = idle;
    field("lat").value = coords.latitude.toFixed(5);
    field("lon").value = coords.longitude.toFixed(5);
    field("radius").value ||= button.dataset.locate ?? "";
    if (button.type === "submit") form.submit();
  };
  const failed = (error: GeolocationPositionError) => {
    label.textContent = error.code === error.PERMISSION_DENIED ? "Location is blocked" : "No position; try again";
  };

  button.hidden = false;
  button.addEventListener("click", (click) => {
    click.preventDefault();
    label.textContent = "Locating…";
    navigator.geolocation.getCurrentPosition(found, failed, { enableHighAccuracy: true, timeout: 15_000 });
  });
}
