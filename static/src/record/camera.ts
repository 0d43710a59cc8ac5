/** By preference. H.264 plays everywhere as it is; Safari records only the last. */
const TYPES = ["video/mp4;codecs=avc1,mp4a.40.2", "video/webm", "video/mp4"];
/** How often a recorder hands over what it has, and so the most that a crash can cost. */
export const PIECE_EVERY = 1000;

// What suits a call ruins music, and the sound by which angles are aligned.
const SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const TROUBLES: Record<string, string> = {
  NotAllowedError: "The camera or microphone is blocked for this page. Allow both in the browser’s site settings.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera.",
};

/** The camera, shown in a video element. */
export class Camera {
  private stream?: MediaStream;
  private facing = "environment";

  constructor(private readonly preview: HTMLVideoElement) {}

  get live(): boolean {
    return this.stream?.getVideoTracks()[0]?.readyState === "live";
  }

  /** It throws an error whose message is fit to show. */
  async open(): Promise<void> {
    // A phone cannot run both of its cameras at once.
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    const video = { facingMode: this.facing, width: { ideal: 1920 }, height: { ideal: 1080 } };
    const ask = (audio: typeof SOUND | false) => navigator.mediaDevices.getUserMedia({ video, audio });
    const stream: MediaStream = await ask(SOUND)
      .catch((error) => (error.name === "NotFoundError" ? ask(false) : Promise.reject(error)))
      .catch((error) => Promise.reject(new Error(TROUBLES[error.name] ?? "The camera did not start.")));
    const { facingMode } = stream.getVideoTracks()[0]?.getSettings() ?? {};
    this.preview.classList.toggle("mirrored", facingMode === "user");
    this.preview.srcObject = this.stream = stream;
  }

  async canFlip(): Promise<boolean> {
    const devices = await navigator.mediaDevices.enumerateDevices();
    return devices.filter(({ kind }) => kind === "videoinput").length > 1;
  }

  flip(): Promise<void> {
    this.facing = this.facing === "user" ? "environment" : "user";
    return this.open();
  }

  recorder(): MediaRecorder {
    return new MediaRecorder(
      this.stream as MediaStream,
      {
        mimeType: TYPES.find((type) => MediaRecorder.isTypeSupported(type)),
        videoBitsPerSecond: 6e6,
        // MP4 is handed over only at key frames.
        videoKeyFrameIntervalDuration: PIECE_EVERY,
      } as MediaRecorderOptions,
    );
  }
}
