/** Gives the SHA-256 of text or bytes, in lower-case hex. */
export type Hasher = (data: string | Uint8Array<ArrayBuffer>) => string | Promise<string>;

const BULK_COUNT = 300;

/** The SHA-256 of text or bytes, in lower-case hex. */
export async function sha256(data: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/** The fastest way to take this many hashes: `node:crypto` is much quicker per hash, but slow to load. */
export async function hasherFor(count: number): Promise<Hasher> {
  if (count < BULK_COUNT) return sha256;
  const { hash } = await import("node:crypto");
  return (data) => hash("sha256", data);
}
