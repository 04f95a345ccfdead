// What the page's other scripts define.
declare const Search: { performSearch: (query: string) => void } | undefined;

interface Window {
  MathJax?: Record<string, unknown> & {
    startup?: { promise?: Promise<void>; pageReady?: unknown; defaultPageReady?: () => unknown };
  };
  Reveal?: { initialize: (options: object) => void };
  RevealNotes?: unknown;
  protolabSliders: WeakMap<Element, number>;
}
