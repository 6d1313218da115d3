// usage: node bundle_page.mjs NAME ENTRY OUTPUT
// Bundles a page's script and style sheets, and writes them as string literals to the C++ file
// OUTPUT, with the list of the files that went in as OUTPUT.d.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildSync } from "esbuild";

const [name, entry, output] = process.argv.slice(2);
const { outputFiles, metafile } = buildSync({
  entryPoints: [entry],
  outdir: "unused",
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  loader: { ".md": "text", ".svg": "dataurl", ".png": "dataurl" },
});

function definition(part, extension) {
  const text = outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
  return `std::string_view hamlet::pages::${name}_${part}() {
  static constexpr char kText[] = R"hamlet_page(${text})hamlet_page";
  return {kText, sizeof(kText) - 1};
}\n`;
}

writeFileSync(
  output,
  `#include "web/pages.h"\n${definition("script", ".js")}${definition("style", ".css")}`,
);
const escaped = (path) => resolve(path).replaceAll(" ", "\\ ");
const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/"));
writeFileSync(`${output}.d`, `${escaped(output)}: ${sources.map(escaped).join(" ")}\n`);
