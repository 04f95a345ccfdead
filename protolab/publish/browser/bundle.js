// node bundle.js FOLDER: add the labs' scripts, Pyodide and reveal.js to a folder that has NumPy.
import { copyFileSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";

const folder = process.argv[2];
const fetched = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];
for (const name of [...fetched, "pyodide.mjs", "pyodide.asm.mjs"]) {
  copyFileSync(join("node_modules", "pyodide", name), join(folder, name));
}
for (const path of ["reveal.js", "reveal.css", "plugin/notes.js"]) {
  copyFileSync(join("node_modules", "reveal.js", "dist", path), join(folder, basename(path)));
}
const packages = readdirSync(folder).filter((name) => /^numpy.*whl$|^lesson.zip$/.test(name));
const sizes = [...fetched, ...packages].map((name) => statSync(join(folder, name)).size);
buildSync({
  entryPoints: ["labs/main.ts", "labs/worker.ts", "labs/labs.css"],
  outdir: folder,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: {
    PACKAGES: JSON.stringify(packages),
    TOTAL_BYTES: String(sizes.reduce((sum, size) => sum + size)),
  },
});
