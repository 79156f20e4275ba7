// What Python's strings and standard library give the modules that this folder follows.

export const without = (text, start) => (text.startsWith(start) ? text.slice(start.length) : text);

/** The text before the first `mark`, and the text after it. */
export function partition(text, mark) {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

/** A host and each name above it, short of the top-level domain. */
export function suffixes(host) {
  const labels = host.split(".");
  return labels.slice(1).map((_, at) => labels.slice(at).join("."));
}

/** The text that some bytes spell. Bytes are held as a string, with one character for each. */
export const fromBytes = (bytes) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));

const escapedByte = (_, hex) => String.fromCharCode(parseInt(hex, 16));

/** Unlike `decodeURIComponent`, it never throws. */
export const unquote = (text) =>
  text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => fromBytes(escapes.replace(/%(..)/g, escapedByte)));

/** Bytes, from either alphabet, padded or not. Empty if it is not base64. */
export function fromBase64(text) {
  const digits = text.replace(/[- ]/g, "+").replaceAll("_", "/").replaceAll("=", "");
  return /^[A-Za-z0-9+/]*$/.test(digits) && digits.length % 4 !== 1 ? atob(digits) : "";
}
