// Live updates of an event, over one WebSocket for the whole page.

/** A broadcaster's request for clips. */
export interface Call {
  text: string;
  /** The instant that clips are wanted of. */
  at: string;
  /** How long the request still stands. */
  seconds: number;
}

export type Message =
  | { type: "items"; added?: string[]; changed?: string[]; removed?: string[] }
  /** Anything may have changed. Every connection begins with this. */
  | { type: "stale" }
  | { type: "call"; call: Call }
  /** The caller is no longer part of the event. Nothing follows. */
  | { type: "gone" };

/** How long after a message the hub may still be matching a clip's sound and finding its moment, in milliseconds. */
export const SETTLING = 3000;

const listeners = new Set<(message: Message) => void>();
let started = false;

/** Passes an event's messages to onMessage, until the returned function is called. A page follows one event. */
export function follow(eventID: string, onMessage: (message: Message) => void): () => void {
  listeners.add(onMessage);
  if (!started) keepConnected(`/api/v1/events/${eventID}`);
  started = true;
  return () => listeners.delete(onMessage);
}

function keepConnected(event: string): void {
  let socket: WebSocket | undefined;
  let retry = 0;
  let failures = 0;
  let gone = false;

  const tell = (message: Message) => {
    gone ||= message.type === "gone";
    for (const listener of listeners) listener(message);
  };
  const hangUp = () => {
    clearTimeout(retry);
    if (socket) socket.onclose = null;
    socket?.close();
  };
  // A page that nobody is looking at costs no airtime.
  const connect = () => {
    hangUp();
    if (gone || document.hidden) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${event}/live`);
    socket.onmessage = ({ data }) => {
      failures = 0;
      tell(JSON.parse(data));
    };
    socket.onclose = async () => {
      // At random, so that a crowd does not return to a restarted hub all at once.
      retry = window.setTimeout(connect, Math.min(30_000, 1000 * 2 ** failures++) * (0.5 + Math.random()));
      // A browser does not say why a handshake was refused.
      const answer = failures > 1 && (await fetch(event).catch(() => undefined));
      if (answer && [401, 404].includes(answer.status)) tell({ type: "gone" });
    };
  };

  document.addEventListener("visibilitychange", connect);
  window.addEventListener("online", connect);
  // An open socket would keep the page out of the back-forward cache.
  window.addEventListener("pagehide", hangUp);
  connect();
}
