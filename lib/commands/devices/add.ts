import { type Device, findDevice, saveDevice, USUAL_CAPACITY } from "../../harness/devices/registry.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { integer, optional, text, withDefault } from "../_core/fields.ts";
import { refuseAgents, routeOf } from "./_device.ts";

export default defineCommand({
  summary: "Add a machine that agents can run on, or change one",
  details: "A device needs a POSIX shell, git and the harness, logged in. Your SSH configuration applies, and no key " +
    "is copied. With --exec, /bin/sh is added to the prefix unless it ends in a shell.",
  examples: [
    "teamwork devices add zion",
    "teamwork devices add big --ssh me@build.example.com --capacity 8",
    "teamwork devices add gpu --exec 'srun -p gpu'",
  ],
  args: ["name"],
  input: {
    name: text("What --device and --devices call it"),
    ssh: optional(text("Its SSH destination; by default, NAME")),
    exec: optional(text("In place of SSH, a command prefix that runs a program there")),
    capacity: withDefault(integer("The most agents of one team that run there at once", 1), USUAL_CAPACITY),
  },
  run({ name, ssh, exec, capacity }, { host: { env } }) {
    refuseAgents(env);
    if (ssh !== undefined && exec !== undefined) throw usageError("devices add", "give --ssh or --exec, not both");
    const device: Device = { name, ...(exec === undefined ? { ssh: ssh ?? name } : { exec }), capacity };
    const replaced = findDevice(env, name) ?? null;
    saveDevice(env, device);
    return { device, replaced };
  },
  text: ({ device, replaced }) => [
    `${device.name}: ${routeOf(device)}, capacity ${device.capacity}`,
    replaced && `It was: ${routeOf(replaced)}, capacity ${replaced.capacity}`,
    `Try it with: teamwork devices check ${device.name}`,
  ],
});
