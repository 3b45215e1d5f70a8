/** The licences of the npm packages that these modules belong to, which must travel with any copy of their code. */
export function licencesOf(moduleIds: Iterable<string>): string {
  const folders = [...moduleIds].flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const file = [...Deno.readDirSync(folder)].find(({ name }) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(Deno.readTextFileSync(`${folder}/package.json`));
    return `${name}\n\n${file ? Deno.readTextFileSync(`${folder}/${file.name}`).trim() : license}\n`;
  }).join("\n---\n\n");
}
