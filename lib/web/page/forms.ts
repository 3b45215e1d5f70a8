import { PRIORITIES, type Task } from "../../engine/task.ts";
import type { Action } from "../actions.ts";
import type { Field, Form } from "./acting.tsx";
import { short } from "./format.ts";

/** Adds a task to the queue of one of these roles. */
export function taskForm(roles: readonly string[]): Form {
  return {
    title: "Add a task",
    fields: [
      { name: "title", label: "Title", required: true },
      { name: "agent", label: "Role", choices: roles, value: "developer" },
      { name: "priority", label: "Priority", choices: PRIORITIES, value: "P2" },
      { name: "body", label: "Details", rows: 4 },
      { name: "check", label: "Check", placeholder: "A command that must pass" },
      { name: "deps", label: "After", placeholder: "Refs or keys of other tasks, with commas" },
    ],
    submit: "Add task",
    action: ({ deps, ...input }) => ({
      command: "task add",
      input: { ...input, deps: deps?.split(",").filter((handle) => handle.trim()) },
    }),
  };
}

/** Writes to an agent, or answers its question. */
export function messageForm(to: string, question?: string): Form {
  return {
    title: `${question ? "Answer" : "Message"} ${to}`,
    note: question ?? "A running agent is steered, and an idle one is launched.",
    fields: [{ name: "text", label: "Message", required: true, rows: 4 }],
    submit: "Send",
    action: ({ text }) => ({ command: "send", input: { to, text } }),
  };
}

/** Resumes a stopped agent, which takes a word from the user. */
export function resumeForm(to: string): Form {
  const form = messageForm(to);
  return {
    ...form,
    title: `Resume ${to}`,
    note: "It takes up its work again, with this message.",
    fields: [{ ...form.fields[0], value: "Carry on." }],
    submit: "Resume",
  };
}

/** Gives the user's verdict on `commit`, which is the one whose diff the page shows. */
export function verdictForm({ ref, role, id, flags }: Task, commit: string | null, result: "pass" | "fail"): Form {
  const reason: Field = result === "pass"
    ? { name: "evidence", label: "What you checked", required: true, rows: 3 }
    : { name: "findings", label: "What is wrong", required: true, rows: 4 };
  const acceptance: Field = { name: "acceptProtected", label: "Why the flagged changes are right", required: true };
  const sequel = result === "pass"
    ? "A pass is checked on the merged tree, then lands."
    : "It goes back to its author.";
  return {
    title: `${result === "pass" ? "Pass" : "Fail"} ${ref}`,
    note: commit ? `Your verdict is for commit ${short(commit)} only. ${sequel}` : undefined,
    fields: result === "pass" && flags.length > 0 ? [reason, acceptance] : [reason],
    submit: result === "pass" ? "Pass" : "Send back",
    action: (values) => ({
      command: "review",
      input: { agent: role, handle: id, result, commit: commit ?? undefined, ...values },
    }),
  };
}

/** Puts a blocked task back in its queue. */
export function unblock(ref: string): Action {
  const [agent, handle] = ref.split(":");
  return { command: "task set", input: { agent, handle } };
}
