import type { Call } from "../live";
import { type Clock, wholeMinute } from "./clock";
import { find } from "./page";

/** Returns a function that shows a call for clips, until it ends or is dismissed. */
export function callBanner(clock: Clock): (call: Call) => void {
  const banner = find("#call");
  // A call is sent again to each new socket.
  let [shown, dismissed, timer] = ["", "", 0];
  find("button", banner).addEventListener("click", () => {
    [dismissed, banner.hidden] = [shown, true];
  });
  return ({ at, text, seconds }) => {
    clearTimeout(timer);
    shown = at + text;
    banner.hidden = seconds <= 0 || shown === dismissed;
    if (banner.hidden) return;
    find("b", banner).textContent =
      `Were you filming at ${clock.at(wholeMinute(Date.parse(at)))}? The big screen wants your clips.`;
    find("bdi", banner).textContent = text;
    timer = window.setTimeout(() => banner.setAttribute("hidden", ""), seconds * 1000);
  };
}
