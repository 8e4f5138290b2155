// What a link holds, as text that is fit for an address's fragment: JSON, gzipped, in base 64.

export const MOST_LINK_CHARACTERS = 100_000;
const MOST_BYTES = 1_000_000; // once unpacked

/** A link that cannot be opened. Its message says why. */
export class LinkError extends Error {}

const tooLarge = () => new LinkError("This link is too large to open.");
export const damaged = () => new LinkError("This link is damaged, or was cut short. Ask for it again.");

export async function packed(data) {
  const zipped = new Blob([JSON.stringify(data)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unzipped(bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw tooLarge();
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

export async function unpacked(text) {
  if (text.length > MOST_LINK_CHARACTERS) throw tooLarge();
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(await unzipped(Uint8Array.from(binary, (letter) => letter.charCodeAt(0))));
  } catch (error) {
    throw error instanceof LinkError ? error : damaged();
  }
}
