import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("devices are added, changed, listed and removed without a team", async () => {
  using box = new Sandbox();
  assert.match(await box.ok("devices list"), /No devices/);
  await box.ok("devices add zion");
  await box.ok("devices add gpu --exec 'srun -p gpu'");
  assert.match(await box.ok("devices add zion --ssh me@zion --capacity 8"), /It was: ssh zion, capacity 4/);
  assert.deepEqual((await box.json("devices list")).devices, [
    { name: "gpu", exec: "srun -p gpu", capacity: 4 },
    { name: "zion", ssh: "me@zion", capacity: 8 },
  ]);
  await box.ok("devices remove gpu");
  assert.doesNotMatch(await box.ok("devices list"), /gpu/);
  assert.equal((await box.json("devices remove gpu")).error.code, "unknown-device");
});

Deno.test("a bad device is refused and nothing is kept", async () => {
  using box = new Sandbox();
  for (
    const bad of [
      "../up",
      "a --ssh=-oProxyCommand=x",
      "a --ssh 'b c'",
      "a --ssh b --exec c",
      "a --exec ' '",
      "a --capacity 0",
    ]
  ) {
    await box.exits(2, `devices add ${bad}`);
  }
  assert.match(await box.exits(1, "devices add a", { env: { TEAMWORK_AGENT: "developer" } }), /launched agent/);
  assert.deepEqual((await box.json("devices list")).devices, []);
});

Deno.test("check tells ready, unreachable, not on PATH, failed and Windows apart", async () => {
  using box = new Sandbox();
  box.write({
    "has/codex": "#!/bin/sh\n",
    "broken/git": "#!/bin/sh\necho no licence >&2; exit 69\n",
    "windows/uname": "#!/bin/sh\necho MINGW64_NT-10.0\n",
    "bare/uname": "#!/bin/sh\necho Linux\n",
  }, box.root);
  const prefixes = {
    a: `env PATH=${box.root}/has:${box.bin}`,
    b: "echo no such pod >&2; false",
    c: `env PATH=${box.root}/bare`,
    d: `env PATH=${box.root}/broken:${box.bin}`,
    e: `env PATH=${box.root}/windows:${box.bin}`,
  };
  for (const [name, prefix] of Object.entries(prefixes)) await box.ok(["devices", "add", name, "--exec", prefix]);
  const { devices } = await box.json("devices check");
  assert.deepEqual(devices.map(({ state }) => state), ["ready", "unreachable", "not-on-path", "failed", "not-posix"]);
  assert.deepEqual([devices[0].harnesses, devices[0].home], [["codex"], box.env.HOME]);
  assert.match(await box.exits(1, "devices check b d"), /no such pod.*no licence/s);
  await box.ok("devices check a");
  await box.ok("devices add queue --exec 'echo job queued >&2; sleep 300; env'");
  assert.match(await box.exits(1, "devices check queue --timeout 1"), /did not answer in time\. job queued/);
});
