// usage: node build_manual.mjs FOLDER DEPFILE, from the top of the checkout
// Builds the manual's site in FOLDER, from docs/README.md and all that its links reach.
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import MarkdownIt from "markdown-it";

const [site, depfile] = process.argv.slice(2);
const PAGE = "web/manual/index.html";
const texts = new Map();
const images = new Set();

// The class server shows the site to students, and a teacher may have hidden a lesson from them.
const isPublic = (path) => !/^(\.\.|lessons\/)/.test(path);
// A broken link is for the tests to report: it must not stop the program's build.
const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile();

function gather(path) {
  if (texts.has(path)) return;
  texts.set(path, readFileSync(path, "utf8"));
  if (!path.endsWith(".md")) return;
  const tokens = new MarkdownIt().parse(texts.get(path), {});
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    const address = token.attrGet("href") ?? token.attrGet("src");
    const target = address && join(dirname(path), address.split("#")[0]);
    if (!target || !isPublic(target) || !isFile(target)) continue;
    if (token.type === "image") images.add(target);
    else gather(target);
  }
}

gather("docs/README.md");
rmSync(site, { recursive: true, force: true });
const { metafile } = buildSync({
  entryPoints: { manual: "web/manual/main.ts" },
  outdir: site,
  metafile: true,
  bundle: true,
  minify: true,
  // Not a module, which a browser would refuse to load from a file.
  format: "iife",
  target: "es2022",
  loader: { ".md": "text" },
  define: { MANUAL_TEXTS: JSON.stringify(Object.fromEntries(texts)) },
});
for (const image of images) cpSync(image, join(site, image));
cpSync(PAGE, join(site, "index.html"));

const code = Object.keys(metafile.inputs).filter((path) => path.startsWith("web/"));
const files = [...texts.keys(), ...images];
// With the folders, so that a file that was missing is noticed once it is there.
const folders = new Set(files.filter((path) => path.startsWith("docs/")).map(dirname));
const escaped = (path) => resolve(path).replaceAll(" ", "\\ ");
const sources = [PAGE, ...code, ...files, ...folders].map(escaped);
writeFileSync(depfile, `${escaped(join(site, "index.html"))}: ${sources.join(" ")}\n`);
