import { readFileSync, writeFileSync } from "node:fs";
import { writeClip, writePhoto } from "./clips";

const ID = "6E1C0F52-7B3A-4C55-9D10-2A8F4B7C9E01";

/** Returns a TIFF directory of one tag, whose value follows it. The directory is to stand at the offset `at`. */
function directory(at: number, tag: number, type: number, value: Buffer, count = value.length): Buffer {
  const entry = Buffer.alloc(18);
  entry.writeUInt16BE(1, 0);
  entry.writeUInt16BE(tag, 2);
  entry.writeUInt16BE(type, 4);
  entry.writeUInt32BE(count, 6);
  entry.writeUInt32BE(at + entry.length, 10);
  return Buffer.concat([entry, value]);
}

/** Writes a still and a clip that share a content identifier, as an iPhone does. */
export function writeLivePhoto(dir: string): void {
  const tagged = ["-movflags", "use_metadata_tags", "-metadata", `com.apple.quicktime.content.identifier=${ID}`];
  writeClip(dir, { name: "live.mov", seconds: 3, options: tagged });

  const note = Buffer.concat([Buffer.from("Apple iOS\0\0\x01MM"), directory(14, 0x11, 2, Buffer.from(`${ID}\0`))]);
  const tags = directory(8, 0x8769, 4, directory(26, 0x927c, 7, note), 1);
  const segment = Buffer.concat([Buffer.from("\xff\xe1\0\0Exif\0\0MM\0*\0\0\0\x08", "latin1"), tags]);
  segment.writeUInt16BE(segment.length - 2, 2);
  const still = writePhoto(dir, "live.jpg");
  const jpeg = readFileSync(still);
  writeFileSync(still, Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]));
}
