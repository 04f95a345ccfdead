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
  // The live lab replaces its still, and paper needs that.
  lab.insertAdjacentHTML("afterend", `<div class="still">${lab.innerHTML}</div>`);
  const chapter = lab.closest("section")?.querySelector("footer a");
  lab.setAttribute("data-page", chapter?.getAttribute("href") ?? "");
  lab.setAttribute("data-prevent-swipe", "");
}
window.Reveal?.initialize({
  width: 960,
  height: 540,
  margin: 0,
  maxScale: 8,
  center: false,
  display: "flex",
  hash: true,
  transition: "none",
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  plugins: [window.RevealNotes],
});
