import { defineCommand } from "../_core/command.ts";
import doctor from "../doctor.ts";

export default defineCommand({ ...doctor, examples: ["teamwork teams doctor"] });
