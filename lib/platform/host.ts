/** Environment variables, as handed to a child process. */
export type Env = Readonly<Record<string, string>>;

/** All that the library knows of the world around it. A face fills it in; nothing below reads `Deno.env`. */
export interface Host {
  readonly cwd: string;
  readonly env: Env;
  now(): Date;
}
