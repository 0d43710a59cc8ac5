// Sends one file by tus, however often the connection drops.

import { DetailedError, type HttpResponse, Upload } from "tus-js-client";
import { api, type Item, Problem } from "../api";
import { type Bookmark, cancel, fingerprint } from "./bookmark";
import { persist } from "./persist";

/** A hub that refuses a file reads this much of it first, so the browser hears why. */
const FIRST_PIECE = 128 << 10;
const PIECE = 8 << 20;
/** A connection that dies silently raises no error, so one that is still for this long is given up. */
const STALL = 45_000;

export interface Transfer {
  file: Blob;
  metadata: Record<string, string>;
  /** The sensor log recorded with the file. */
  log?: Blob;
  /** Where an earlier transfer got to. It is used only if that was of the same file and metadata. */
  bookmark?: Bookmark;
  signal: AbortSignal;
  onBookmark(bookmark: Bookmark): void;
  onProgress(sent: number): void;
  onWait(why: string): void;
}

export interface Arrival {
  item: Item;
  /** The guest had sent the file before. */
  repeated: boolean;
}

/** Resolves once the file is an item. It throws a Problem if the hub will not have it. */
export function transfer(t: Transfer): Promise<Arrival> {
  let { bookmark } = t;
  const attempt = async (): Promise<Arrival> => {
    const print = `${await fingerprint(t.file)} ${JSON.stringify(t.metadata)}`;
    if (bookmark && bookmark.print !== print) {
      cancel(bookmark);
      bookmark = undefined;
    }
    const answer = await send(t, bookmark?.path, (path) => {
      bookmark = { path, print };
      t.onBookmark(bookmark);
    });
    try {
      const item = await api<Item>(`/items/${answer.getHeader("Hyrax-Item")}`, { signal: t.signal });
      return { item, repeated: answer.getHeader("Hyrax-Repeated") === "true" };
    } catch (error) {
      if (!(error instanceof Problem && error.status === 404)) throw error;
      bookmark = undefined;
      throw new Problem(409, "it was deleted, so it is being sent anew");
    }
  };
  return persist(attempt, t.signal, t.onWait);
}

/** Sends what the hub lacks, and returns its last answer. */
function send(t: Transfer, path: string | undefined, onPath: (path: string) => void): Promise<HttpResponse> {
  const sending = new AbortController();
  let watchdog = 0;
  let { log } = t;
  return new Promise<HttpResponse>((resolve, reject) => {
    const stop = (why: unknown) => {
      upload.abort();
      reject(why);
    };
    const alive = () => {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(() => stop(new Error("stalled")), STALL);
    };
    const upload = new Upload(t.file, {
      endpoint: new URL("/api/v1/uploads", location.href).href,
      uploadUrl: path,
      metadata: t.metadata,
      // The last piece publishes the file, so a log has to be there before any.
      uploadDataDuringCreation: !log,
      chunkSize: FIRST_PIECE,
      retryDelays: null,
      storeFingerprintForResuming: false,
      onUploadUrlAvailable: () => onPath(new URL(upload.url ?? "", location.href).pathname),
      async onBeforeRequest(request) {
        if (!log || request.getMethod() !== "PATCH") return;
        const answer = await fetch(`${request.getURL()}/sensors`, { method: "PUT", body: log, signal: sending.signal });
        // A clip is worth having even if its log cannot be read.
        if (!answer.ok && answer.status !== 422) throw problemOf(answer.status, await answer.text());
        log = undefined;
      },
      onAfterResponse(request, answer) {
        // The client would begin the file again after any failure to ask how far it got.
        const status = answer.getStatus();
        if (request.getMethod() === "HEAD" && status > 400 && status !== 404) throw problemOf(status, "");
      },
      onChunkComplete() {
        upload.options.chunkSize = PIECE;
      },
      onProgress(sent) {
        alive();
        t.onProgress(sent);
      },
      onSuccess: ({ lastResponse }) => resolve(lastResponse),
      onError(error) {
        const { originalResponse: answer, causingError } =
          error instanceof DetailedError ? error : ({} as DetailedError);
        reject(answer ? problemOf(answer.getStatus(), answer.getBody()) : (causingError ?? error));
      },
    });
    if (t.signal.aborted) return reject(t.signal.reason);
    t.signal.addEventListener("abort", () => stop(t.signal.reason), { signal: sending.signal });
    alive();
    upload.start();
  }).finally(() => {
    clearTimeout(watchdog);
    sending.abort();
  });
}

function problemOf(status: number, body: string): Problem {
  try {
    return new Problem(status, JSON.parse(body).detail);
  } catch {
    return new Problem(status, `the hub answered ${status}`);
  }
}
