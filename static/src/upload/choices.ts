import { recall, remember } from "./memory";

/** Who sees an upload and whether they see where it was shot, as its metadata says it. */
export type Choices = { visibility: string; place_hidden: string };

/**
 * Returns a function that reads a form's choices. They are remembered, so that
 * a reload cannot make the next files more public than the guest meant.
 */
export function rememberChoices(form: HTMLFormElement, scope: string): () => Choices {
  const visibility = form.elements.namedItem("visibility") as RadioNodeList;
  const placeHidden = form.elements.namedItem("place_hidden") as HTMLInputElement;
  const read = () => ({ visibility: visibility.value, place_hidden: String(placeHidden.checked) });
  const key = `choices ${scope}`;
  const [before] = recall<Choices>(key);
  // A choice that was made before this script ran stands.
  if (before?.visibility === "private") visibility.value = "private";
  if (before?.place_hidden === "true") placeHidden.checked = true;
  remember(key, read());
  form.addEventListener("change", () => remember(key, read()));
  return read;
}
