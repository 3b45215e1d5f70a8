import assert from "node:assert/strict";
import { dirname } from "pathe";
import manifest from "../../deno.json" with { type: "json" };
import { sha256 } from "../../lib/platform/sha256.ts";
import { ROOT } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";
import { inside, succeeds } from "./support.ts";

const DENO = Deno.execPath();

/** A registry on loopback that takes a real `deno publish`, and serves what was uploaded. */
function startRegistry(folder) {
  const { name, version } = manifest;
  const files = {};
  const unpack = async (request) => {
    Deno.writeFileSync(`${folder}.tgz`, await request.bytes());
    Deno.mkdirSync(folder);
    const { out } = await succeeds(["tar", "-xvzf", `${folder}.tgz`, "-C", folder]);
    for (const path of out.trim().split("\n").map((path) => path.replace(/^\.?\/?/, "/"))) {
      const bytes = Deno.readFileSync(folder + path);
      files[path] = { size: bytes.length, checksum: `sha256-${await sha256(bytes)}` };
    }
    return Response.json({ id: "1", status: "success", error: null });
  };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const path = decodeURIComponent(new URL(request.url).pathname);
    if (request.method === "POST") return unpack(request);
    if (path === `/${name}/meta.json`) return Response.json({ latest: version, versions: { [version]: {} } });
    if (path === `/${name}/${version}_meta.json`) {
      return Response.json({ exports: { ".": "./mod.ts" }, manifest: files });
    }
    const file = path.replace(`/${name}/${version}`, "");
    if (files[file]) return new Response(Deno.readFileSync(folder + file));
    return dirname(path).endsWith("/versions")
      ? Response.json({ code: "notFound", message: "" }, { status: 404 })
      : Response.json({});
  });
  return server;
}

Deno.test("the package passes a dry run of publish, with no slow types", async () => {
  assert.match((await succeeds([DENO, "publish", "--dry-run", "--allow-dirty"])).err, /Dry run complete/);
});

Deno.test("the published package runs its demo, and serves as a library", async () => {
  using box = new Sandbox();
  await using registry = startRegistry(`${box.root}/package`);
  const JSR_URL = `http://127.0.0.1:${registry.addr.port}`;
  const publish = [DENO, "publish", "--token", "dummy", "--allow-dirty", "--no-check", "--no-provenance"];
  await succeeds(publish, { env: { JSR_URL } });

  // A cache of its own, so that no earlier copy of this version is found. npm packages come from the usual one.
  const DENO_DIR = `${box.root}/cache`;
  Deno.mkdirSync(DENO_DIR);
  Deno.symlinkSync(`${box.env.DENO_DIR}/npm`, `${DENO_DIR}/npm`);
  const reachesNpm = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(NPM_CONFIG_REGISTRY|DENO_CERT|DENO_TLS_CA_STORE|NODE_EXTRA_CA_CERTS)$/.test(name)
  );
  const options = inside(box, { ...Object.fromEntries(reachesNpm), JSR_URL, DENO_DIR });
  const demo = await succeeds([DENO, "run", "-A", "jsr:@nidvue/teamwork", "demo", "--json", "--pace", "0"], options);
  assert.equal(JSON.parse(demo.out).stop, true);

  box.write({
    "use.ts": `import { Teamwork } from "jsr:@nidvue/teamwork";
      const team = new Teamwork({ project: "." });
      await team.call("init", { noGit: true });
      const ref: string = (await team.call("task add", { agent: "developer", title: "One" })).task.ref;
      console.log(ref);`,
  });
  const used = await succeeds([DENO, "run", "-A", "--quiet", "--check", "use.ts"], options);
  assert.deepEqual(used, { out: "developer:T-0001\n", err: "" });
});

Deno.test("the library's documented examples run", async () => {
  assert.match(
    (await succeeds([DENO, "test", "-A", "--doc", "mod.ts", "docs/library.md"], { cwd: ROOT })).out,
    /\| [5-9] passed \| 0 failed/,
  );
});
