// Keeps recordings in IndexedDB, piece by piece as they are made, until they are safe on the hub.

import type { Bookmark } from "../upload/bookmark";
import type { Choices } from "../upload/choices";
import type { Reading } from "./sensors";

export interface Recording {
  id: string;
  /** The guest that it was recorded as. */
  scope: string;
  name: string;
  choices: Choices;
  /** When it began, in Unix milliseconds by this device's clock, and what to add for the hub's. */
  start: number;
  skew?: number;
  bookmark?: Bookmark;
}

export interface Piece {
  /** Bytes, because Safari does not store a Blob in private browsing. */
  video: ArrayBuffer;
  readings: Reading[];
}

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("recordings");
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("recordings", { keyPath: "id" });
      opening.result.createObjectStore("pieces");
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/** Runs a transaction, and returns the result of the request that act returns. */
async function transact<T>(act: (recordings: IDBObjectStore, pieces: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  database ??= open();
  const tx = (await database).transaction(["recordings", "pieces"], "readwrite");
  const request = act(tx.objectStore("recordings"), tx.objectStore("pieces"));
  return new Promise((resolve, reject) => {
    tx.oncomplete = () => resolve(request.result);
    tx.onabort = () => reject(tx.error);
  });
}

export const shelf = {
  async list(scope: string): Promise<Recording[]> {
    const all = await transact<Recording[]>((recordings) => recordings.getAll());
    return all.filter((recording) => recording.scope === scope).sort((a, b) => a.start - b.start);
  },
  get: (id: string) => transact<Recording | undefined>((recordings) => recordings.get(id)),
  put: (recording: Recording) => transact((recordings) => recordings.put(recording)),
  piece: (id: string, index: number) => transact<Piece | undefined>((_, pieces) => pieces.get([id, index])),
  putPiece: (id: string, index: number, piece: Piece) => transact((_, pieces) => pieces.put(piece, [id, index])),
  remove: (id: string) =>
    transact((recordings, pieces) => {
      pieces.delete(IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]));
      return recordings.delete(id);
    }),
};
