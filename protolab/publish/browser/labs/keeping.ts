// A reader's changes: kept in their browser, and carried in a link.
import { element } from "./dom";
import type { Extent, Input } from "./types";

/** Only what differs from the book. `ran` is code that the reader has run to its end. */
export interface Changes {
  values?: Record<string, unknown>;
  axes?: Extent; // fitted to the reader's own points
  code?: string;
  ran?: string;
}

const SITE = new URL(".", import.meta.url).pathname; // books may share a host

/** Changes kept under a key. What other tabs save is handed over, or we would overwrite it. */
export class Shelf {
  readonly warning = element("p", { class: "lab-error" });

  constructor(
    public key: string,
    take: (changes: Changes) => void,
  ) {
    const look = (changes = this.recall()) => changes && take(changes);
    addEventListener("storage", ({ key }) => key === SITE + this.key && look());
    addEventListener("pageshow", ({ persisted }) => persisted && look()); // after Back
  }

  recall(): Changes | null {
    try {
      return JSON.parse(localStorage.getItem(SITE + this.key) ?? "null");
    } catch {
      return null;
    }
  }

  keep(changes: Changes): void {
    try {
      localStorage.setItem(SITE + this.key, JSON.stringify(changes));
      this.warning.textContent = "";
    } catch {
      this.warning.textContent = "This browser won't save your changes, so a reload loses them.";
    }
  }
}

/** The part after # never reaches a server. */
export async function link(
  page: URL,
  name: string,
  { values, axes, code }: Changes,
): Promise<string> {
  const plain = new Blob([JSON.stringify({ values, axes, code })]).stream();
  const packed = new Response(plain.pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#lab=${name}.${safe}`, page).href;
}

/** What the page's address carries for this lab, still packed, or "". */
export function carried(name: string): string {
  const opening = `#lab=${name}.`;
  return location.hash.startsWith(opening) ? location.hash.slice(opening.length) : "";
}

/** Read a link. It can't say that its code has been run. */
export async function unpack(packed: string): Promise<Changes> {
  const bytes = new Blob([decoded(packed.replaceAll("-", "+").replaceAll("_", "/"))]);
  const plain = bytes.stream().pipeThrough(new DecompressionStream("deflate"));
  const { values, axes, code } = await new Response(plain).json();
  if (axes && !(axes.every(Number.isFinite) && axes[0] < axes[1] && axes[2] < axes[3])) {
    throw new RangeError("These are no axes.");
  }
  return { values, axes, code: typeof code === "string" ? code : undefined };
}

export function decoded(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return bytes;
}

/** Can the control take this value? */
export function fits(input: Input, value: unknown): boolean {
  const table = (rows: (count: number) => boolean, width: number, cell: (x: number) => boolean) =>
    Array.isArray(value) &&
    rows(value.length) &&
    value.every((row) => Array.isArray(row) && row.length === width && row.every(cell));
  switch (input.type) {
    case "points":
      return table((count) => count <= input.most, 2, Number.isFinite);
    case "handles":
      return table((count) => count === input.value.length, 2, Number.isFinite);
    case "grid":
      return table(
        (count) => count === input.rows.length,
        input.columns.length,
        (cell) => input.options.includes(cell),
      );
    case "dial": // whose stops may have been others in an earlier edition
      return Number.isFinite(value);
    case "fixed":
      return false;
    default:
      return input.options.some((option) => option === value);
  }
}
