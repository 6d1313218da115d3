// usage: node npm_licences.mjs OUTPUT, from the top of the checkout
// Gathers the licence of each npm package that may be in the pages or the kit. The bundler's own
// list would be too short, since packages come with their dependencies folded in.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const inPages =
  /^node_modules\/(@codemirror\/[^/]+|@observablehq\/plot|fflate|markdown-it|minisearch|three|ws)$/;
const shipped = new Set(Object.keys(packages).filter((folder) => inPages.test(folder)));
for (const folder of shipped) {
  for (const name of Object.keys(packages[folder].dependencies ?? {})) {
    const nested = `${folder}/node_modules/${name}`;
    shipped.add(nested in packages ? nested : `node_modules/${name}`);
  }
}
const notices = Object.entries(packages)
  .filter(([folder]) => shipped.has(folder))
  .map(([folder, { version, license }]) => {
    const name = folder.split("node_modules/").at(-1);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    const text = readFileSync(`${folder}/${file}`, "utf8").trim();
    return `==== ${name} ${version} (${license})\n\n${text}\n`;
  });
writeFileSync(process.argv[2], notices.join("\n"));
