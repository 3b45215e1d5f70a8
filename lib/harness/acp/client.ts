import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../../engine/refusal.ts";
import { sleep } from "../../platform/wait.ts";
import type { Driver, Launch, Session } from "../driver.ts";
import { type Ending, failure } from "../failure.ts";
import { asPlainText, type Conversation, Run, withFile } from "../run.ts";
import { usageSince } from "../usage.ts";
import { type AcpAgent, AGENTS } from "./agents.ts";
import { permits } from "./permission.ts";
import { Transcript } from "./transcript.ts";

const AUTH_REQUIRED = -32000;
/** Some agents give up their turn when a call is denied. They are told to go on, this many times at most. */
const MAX_NUDGES = 10;

/** The SDK's own framing prints to our console when an agent writes a stray line, so the run's framing is used. */
function streamOf(run: Run): acp.Stream {
  return {
    readable: ReadableStream.from(run.messages<acp.AnyMessage>()),
    writable: new WritableStream({ write: (message) => run.writeJson(message) }),
  };
}

function endingOf({ code, message, data }: acp.RequestError): Ending {
  const error = data ? `${message} ${JSON.stringify(data)}` : message;
  return code === AUTH_REQUIRED ? failure(error, 401) : failure(error, code >= 400 && code < 600 ? code : undefined);
}

class AcpConversation implements Conversation {
  readonly ending: Promise<Ending | undefined>;
  readonly #connection: acp.ClientConnection;
  readonly #transcript: Transcript;
  #sessionId = "";
  #interrupted = false;
  #nudges = 0;
  /** Messages that wait for the turn to end. */
  #held: { id: string; text: string }[] = [];
  /** The prompts of the turn under way: the one that opened it, then any that steer it. */
  #turn: Promise<acp.PromptResponse>[] = [];

  constructor(private readonly run: Run, private readonly launch: Launch, private readonly agent: AcpAgent) {
    this.#transcript = new Transcript(run, launch, agent);
    this.#connection = acp.client({ name: "teamwork" })
      .onRequest("session/request_permission", ({ params }) => this.#decide(params))
      .onNotification("session/update", ({ params }) => {
        // What comes outside a turn is the replayed history of a loaded session.
        if (this.#turn.length > 0) this.#transcript.add(params.update);
        this.#steer();
      })
      .connect(streamOf(run));
    this.ending = this.#converse().catch((error) => {
      if (error instanceof acp.RequestError) return endingOf(error);
      if (this.#connection.signal.aborted) return undefined;
      throw error;
    }).finally(() => this.#askTotals());
  }

  send = (id: string, text: string): void => {
    this.#held.push({ id, text });
    this.#steer();
  };

  interrupt = (): void => {
    this.#interrupted = true;
    if (this.#turn.length === 0) return this.run.closeInput();
    this.#connection.agent.notify("session/cancel", { sessionId: this.#sessionId }).catch(() => {});
  };

  /** Waits for the turn's first tool call, before which a second prompt could overtake the first. */
  #steer(): void {
    if (!this.agent.steers || !this.#transcript.busy || this.#interrupted) return;
    for (const { id, text } of this.#held.splice(0)) this.#prompt(text, [id]);
  }

  #decide({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const call = this.#transcript.complete(toolCall);
    // Never "always": agents save that answer in the user's configuration.
    const once = (kind: string): acp.PermissionOption | undefined => options.find((option) => option.kind === kind);
    const allowed = permits(call, this.launch) ? once("allow_once") : undefined;
    if (!allowed) this.#transcript.deny(call);
    const optionId = (allowed ?? once("reject_once"))?.optionId;
    return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
  }

  /** Opens or reopens the session, and returns its settings. */
  async #open(): Promise<acp.SessionConfigOption[]> {
    const { agent } = this.#connection;
    const { cwd, mcp, resume } = this.launch;
    const { agentCapabilities: can } = await agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    const mcpServers = !mcp || this.agent.handles?.includes("mcp") ? [] : [{
      ...mcp,
      args: [...mcp.args],
      env: Object.entries(mcp.env).map(([name, value]) => ({ name, value })),
    }];
    if (!resume) {
      const { sessionId, configOptions } = await agent.request<acp.NewSessionResponse>("session/new", {
        cwd,
        mcpServers,
      });
      this.#sessionId = sessionId;
      return configOptions ?? [];
    }
    const method = can?.sessionCapabilities?.resume ? "session/resume" : "session/load";
    if (method === "session/load" && !can?.loadSession) throw new Error("Unknown session: this agent keeps none.");
    const reopened = await agent.request<acp.LoadSessionResponse | null>(method, { sessionId: resume, cwd, mcpServers })
      .catch((error) => {
        // Agents share no error for this, so any refusal that is not an outage or a limit counts.
        if (!(error instanceof acp.RequestError) || endingOf(error).status !== "failed") throw error;
        throw new Error(`Unknown session ${resume}: ${error.message}`);
      });
    this.#sessionId = resume;
    return reopened?.configOptions ?? [];
  }

  async #configure(options: acp.SessionConfigOption[]): Promise<void> {
    for (const [setting, category] of [["model", "model"], ["effort", "thought_level"]] as const) {
      const value = this.launch[setting];
      if (!value || this.agent.handles?.includes(setting)) continue;
      const configId = options.find((option) => option.category === category)?.id;
      if (configId !== undefined) {
        const change = { sessionId: this.#sessionId, configId, value };
        options = (await this.#connection.agent.request<acp.SetSessionConfigOptionResponse>(
          "session/set_config_option",
          change,
        )).configOptions;
      } else if (setting === "model") throw new Error("This agent offers no choice of model. Leave the model unset.");
      else this.run.emit({ type: "log", text: `This agent offers no choice of effort, so ${value} was not applied.` });
    }
  }

  #prompt(text: string, messageIds: string[]): void {
    const prompt = [{ type: "text" as const, text: asPlainText(text) }];
    const reply = this.#connection.agent.request<acp.PromptResponse>("session/prompt", {
      sessionId: this.#sessionId,
      prompt,
    });
    this.#turn.push(reply);
    // ACP acknowledges a prompt only by finishing it.
    reply.then(({ stopReason }) => {
      if (stopReason !== "cancelled") messageIds.forEach((id) => this.run.emit({ type: "delivered", id }));
    }, () => {});
  }

  async #askTotals(): Promise<void> {
    if (!this.agent.totals || !this.#sessionId) return;
    await this.agent.totals(this.#sessionId, this.launch).then(
      (totals) => this.run.setUsage(usageSince(totals, this.launch.priorUsage)),
      (error) => this.run.emit({ type: "log", text: `The token count is unknown: ${messageOf(error)}` }),
    );
  }

  async #finishTurn(): Promise<Ending> {
    let reply!: acp.PromptResponse;
    let last;
    try {
      for (const pending of this.#turn) reply = await pending;
      // The SDK may hand over the reply before the updates that preceded it.
      await sleep(0);
    } finally {
      this.#turn = [];
      last = this.#transcript.endTurn(reply);
    }
    if (last.error) return failure(last.error);
    if (last.denied && !this.#interrupted) {
      if (++this.#nudges > MAX_NUDGES) return { status: "failed", error: "The agent kept stopping at denied calls." };
      this.#prompt(
        `That call is not allowed in mode ${this.launch.mode}, and nobody is here to approve it. Go on without it.`,
        [],
      );
      return this.#finishTurn();
    }
    if (reply.stopReason === "end_turn") return { status: "completed" };
    return { status: "failed", error: `The agent ended its turn early: ${reply.stopReason}.` };
  }

  async #converse(): Promise<Ending> {
    const { prompt, rolePrompt, resume } = this.launch;
    const options = await this.#open();
    this.run.setSession(this.#sessionId);
    await this.#configure(options);
    this.#prompt(rolePrompt && !resume ? `${rolePrompt}\n\n${prompt}` : prompt, []);
    while (true) {
      const ending = await this.#finishTurn();
      const held = this.#held.splice(0);
      if (ending.status !== "completed" || this.#interrupted || held.length === 0) return ending;
      this.#prompt(held.map(({ text }) => text).join("\n\n"), held.map(({ id }) => id));
    }
  }
}

/** The driver for one of the agents that speak the Agent Client Protocol. */
export function acpDriver(name: keyof typeof AGENTS): Driver {
  const agent = AGENTS[name];
  return (launch, emit) => {
    const start = async (path: string): Promise<Session> => {
      const env = { ...launch.env, ...agent.env?.(launch) };
      const run = await Run.start(agent.argv(launch, path), { ...launch, env }, emit);
      return run.session(new AcpConversation(run, launch, agent));
    };
    const file = agent.file?.(launch);
    return file ? withFile(launch, file.name, file.text, start) : start("");
  };
}
