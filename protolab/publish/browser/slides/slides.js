// A slide is laid out at 960×540 and scaled up, so that a lab's lettering grows with it.
window.MathJax = {
  options: {
    ignoreHtmlClass: "tex2jax_ignore",
    processHtmlClass: "math",
    menuOptions: { settings: { inTabOrder: false } },
  },
  // The speaker's window has no MathJax: its formulas must stand alone, and only once.
  svg: { fontCache: "none", exFactor: 0.5 },
  startup: {
    pageReady: async () => {
      await window.MathJax?.startup?.defaultPageReady?.();
      for (const spoken of document.querySelectorAll(".notes mjx-assistive-mml")) spoken.remove();
    },
  },
};
for (const lab of document.querySelectorAll("[data-lab]")) {
  const still = Object.assign(document.createElement("div"), { className: "still" });
  still.innerHTML = lab.innerHTML; // for paper, as the live lab replaces its own
  lab.after(still);
  lab.setAttribute("data-prevent-swipe", "");
  lab.setAttribute(
    "data-page",
    lab.closest("section")?.querySelector("a.chapter")?.getAttribute("href") ?? "",
  );
}
window.Reveal?.initialize({
  width: 960,
  height: 540,
  margin: 0,
  maxScale: 8,
  center: false,
  display: "flex",
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  plugins: [window.RevealNotes],
});
