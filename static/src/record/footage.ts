import { PIECE_EVERY } from "./camera";
import type { Reading, Sensors } from "./sensors";
import { type Recording, shelf } from "./shelf";

/** What was recorded. */
export interface Footage {
  video: Blob;
  readings: Reading[];
}

/** Records until the recorder stops, shelving each piece as it comes. If the shelf fails, it calls onUnkept and goes on. */
export async function capture(
  recording: Recording,
  recorder: MediaRecorder,
  sensors: Sensors,
  onUnkept: () => void,
): Promise<Footage> {
  const video: Blob[] = [];
  const log: Reading[][] = [];
  recorder.start(PIECE_EVERY);
  sensors.begin();
  recording.start = Date.now();

  // In a chain, so that what is on the shelf is always the start of the recording, with no gap.
  let shelving: Promise<unknown> = shelf.put(recording);
  shelving.catch(onUnkept);
  recorder.ondataavailable = ({ data }) => {
    const [index, readings] = [video.length, sensors.drain()];
    video.push(data);
    log.push(readings);
    shelving = shelving.then(async () =>
      shelf.putPiece(recording.id, index, { video: await data.arrayBuffer(), readings }),
    );
    shelving.catch(onUnkept);
  };
  await new Promise((stopped) => recorder.addEventListener("stop", stopped));
  sensors.end();
  await shelving.catch(() => {});
  return { video: new Blob(video), readings: log.flat() };
}

/** Returns what the shelf has of a recording. */
export async function recover({ id }: Recording): Promise<Footage> {
  const video: Blob[] = [];
  const readings: Reading[] = [];
  // One at a time, since a long recording would not fit in a phone's memory.
  for (let piece = await shelf.piece(id, 0); piece; piece = await shelf.piece(id, video.length)) {
    video.push(new Blob([piece.video]));
    readings.push(...piece.readings);
  }
  return { video: new Blob(video), readings };
}
