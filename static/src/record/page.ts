// The record page: the viewfinder and its buttons.

import { rememberChoices } from "../upload/choices";
import { part } from "../upload/row";
import { Camera } from "./camera";
import { Recordings } from "./recordings";
import { Sensors } from "./sensors";

export function enhance(page: HTMLElement): void {
  const possible = window.isSecureContext && "mediaDevices" in navigator && "MediaRecorder" in window;
  part(document, "#cannot-record").hidden = possible;
  part(document, "#needs-https").hidden = window.isSecureContext;
  part(document, "#needs-browser").hidden = !window.isSecureContext;
  page.hidden = !possible;
  if (!possible) return;

  const finder = part(page, ".finder");
  const [shutter, flip, trouble] = [part(page, "#shutter"), part(page, "#flip"), part(page, "#trouble")];
  const form = part<HTMLFormElement>(page, "form");
  const choices = rememberChoices(form, page.dataset.scope ?? "");
  const camera = new Camera(part(page, "video"));
  const sensors = new Sensors(() => {
    part(page, "#has-motion").hidden = !sensors.moving;
    part(page, "#has-place").hidden = !sensors.located;
  });
  const recordings = new Recordings(page);
  let recorder: MediaRecorder | undefined;

  const show = () => {
    const recording = recorder?.state === "recording";
    finder.dataset.state = recording ? "recording" : camera.live ? "live" : "off";
    shutter.setAttribute("aria-label", recording ? "Stop" : "Record");
    // They went with the recording when it began.
    part<HTMLFieldSetElement>(form, "fieldset").disabled = recording;
  };
  const attempt = (act: () => Promise<unknown>) => async () => {
    trouble.hidden = true;
    await act().catch((error: Error) => {
      trouble.textContent = error.message;
      trouble.hidden = false;
    });
    show();
  };
  const open = async () => {
    await sensors.open();
    await camera.open();
    flip.hidden = !(await camera.canFlip());
    finder.scrollIntoView({ block: "nearest" });
  };
  const record = async () => {
    if (!camera.live) await camera.open();
    recorder = camera.recorder();
    recorder.addEventListener("start", show);
    recorder.addEventListener("stop", show);
    runTimer(part(page, "[role=timer]"), recorder);
    finder.dataset.state = "recording";
    await recordings.record(recorder, sensors, choices());
  };
  const stop = () => recorder?.state === "recording" && recorder.stop();

  part(page, "#open").addEventListener("click", attempt(open));
  flip.addEventListener(
    "click",
    attempt(() => camera.flip()),
  );
  shutter.addEventListener("click", () => (finder.dataset.state === "recording" ? stop() : attempt(record)()));
  // A phone stops the camera and the sensors of a page that is out of sight.
  document.addEventListener("visibilitychange", () => document.hidden && stop());
  recordings.resume();
}

function runTimer(timer: HTMLElement, recorder: MediaRecorder): void {
  const began = performance.now();
  const tick = () => {
    const seconds = Math.floor((performance.now() - began) / 1000);
    timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  const ticking = setInterval(tick, 250);
  recorder.addEventListener("stop", () => clearInterval(ticking));
  tick();
}
