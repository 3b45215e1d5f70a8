/** @jsxImportSource preact */
import { type ComponentChildren, createContext, type TargetedSubmitEvent, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action, Outcome } from "../actions.ts";

/** One input of a form. Its name is that of the command's input. */
export interface Field {
  name: string;
  label: string;
  required?: boolean;
  /** More than one makes it a text area. */
  rows?: number;
  choices?: readonly string[];
  value?: string;
  placeholder?: string;
}

/** What to ask before an action. It is fixed when the form opens, whatever changes behind it. */
export interface Form {
  title: string;
  note?: string;
  fields: Field[];
  submit: string;
  /** `values` has the fields that were filled in. */
  action(values: Record<string, string>): Action;
}

const NOTICE_MS = 6000;
const Acting = createContext({ open: (_form: Form): void => {}, tell: (_outcome: Outcome): void => {} });

async function act(action: Action): Promise<Outcome> {
  try {
    const response = await fetch("act", { method: "POST", body: JSON.stringify(action) });
    return response.ok ? await response.json() : { status: "refused", text: await response.text() };
  } catch {
    return { status: "refused", text: "The dashboard's server does not answer. Start it again with: teamwork ui" };
  }
}

function Input({ field: { label, rows, choices, value, ...attributes } }: { field: Field }): VNode {
  return (
    <label class={choices ? "half" : ""}>
      <span>{label} {!attributes.required && !choices && <small>optional</small>}</span>
      {choices
        ? (
          <select {...attributes}>
            {choices.map((one) => <option key={one} selected={one === value}>{one}</option>)}
          </select>
        )
        : rows
        ? <textarea {...attributes} rows={rows} defaultValue={value} />
        : <input {...attributes} defaultValue={value} autocomplete="off" />}
    </label>
  );
}

function Dialog({ form, onClose }: { form: Form; onClose(): void }): VNode {
  const { tell } = useContext(Acting);
  const dialog = useRef<HTMLDialogElement>(null);
  const [progress, setProgress] = useState<Outcome | "busy" | null>(null);
  // Built once, so that showing a refusal does not reset what was typed or chosen.
  const [inputs] = useState(() => form.fields.map((field) => <Input key={field.name} field={field} />));
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const submit = async (event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget)].filter(([, value]) => value !== "");
    setProgress("busy");
    const outcome = await act(form.action(Object.fromEntries(filled) as Record<string, string>));
    if (outcome.status === "refused" && dialog.current) return setProgress(outcome);
    tell(outcome);
    dialog.current?.close();
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={form.title}>
      <form onSubmit={submit}>
        <h2>{form.title}</h2>
        {form.note && <p class="note">{form.note}</p>}
        {inputs}
        {progress && progress !== "busy" && <p class="callout tone-bad prose" role="alert">{progress.text}</p>}
        <footer>
          <button type="button" onClick={() => dialog.current!.close()}>Cancel</button>
          <button type="submit" class="primary" disabled={progress === "busy"}>
            {progress === "busy" ? "Working…" : form.submit}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

/** Gives the buttons inside it a dialog for their forms, and a place to say how an action went. */
export function Actions({ children }: { children: ComponentChildren }): VNode {
  const [form, open] = useState<Form | null>(null);
  const [outcome, tell] = useState<Outcome | null>(null);
  const [acting] = useState({ open, tell });
  useLayoutEffect(() => {
    const timer = outcome?.status === "done" ? setTimeout(() => tell(null), NOTICE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <Acting.Provider value={acting}>
      {children}
      {form && <Dialog form={form} onClose={() => open(null)} />}
      <div role="status">
        {outcome && (
          <div class={`notice tone-${{ done: "good", unmet: "warn", refused: "bad" }[outcome.status]}`}>
            <p class="prose">{outcome.text}</p>
            <button type="button" class="quiet" onClick={() => tell(null)}>Dismiss</button>
          </div>
        )}
      </div>
    </Acting.Provider>
  );
}

/** A button that runs an action at once, or opens a form for one. `about` tells it from its like in other rows. */
export function ActionButton(
  { does, label, about, look }: { does: Action | Form; label: string; about?: string; look?: "primary" | "quiet" },
): VNode {
  const { open, tell } = useContext(Acting);
  const [isBusy, setBusy] = useState(false);
  const press = async (): Promise<void> => {
    if ("fields" in does) return open(does);
    if (isBusy) return;
    setBusy(true);
    tell(await act(does));
    setBusy(false);
  };
  return (
    <button type="button" class={look} aria-label={about && `${label} ${about}`} aria-busy={isBusy} onClick={press}>
      {label}
    </button>
  );
}
