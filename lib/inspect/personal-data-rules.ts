import type { Rule } from "./privacy-rules.ts";
import { type Certainty, entropy, isPlaceholder, looksRandom } from "./secret-shape.ts";

const PUBLIC_DOMAIN = /(^|\.)(example(\.(com|org|net))?|test|invalid|localhost|noreply\.(github|gitlab)\.com)$/;
const SERVICE_MAILBOX = /^(git|no-?reply|support|user|name|you|email)@/;
const FILE_EXTENSION = /\.(png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|service|patch)$/;
const GENERIC_USER =
  /^(runner|runneradmin|user(name)?|root|ubuntu|node|vscode|linuxbrew|shared|public|default|me|you|name|app|foo|.)$/i;
const DIGEST_OR_DATA = /(sha\d{1,3}[-:]|base64,|h1:|:\/\/[^\s"']{0,200})$/;

function sureIf(condition: boolean): Certainty {
  return condition ? "sure" : "no";
}

function before({ input, index }: RegExpExecArray): string {
  return input.slice(Math.max(0, index - 200), index);
}

function isRandomBase64(match: RegExpExecArray): boolean {
  const [value] = match;
  const isMixed = /\d/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && /[g-z]/i.test(value);
  const isNotRandom = /^sha\d{1,3}-|\/[a-z]{3,20}\/|abcdef|ABCDEF|012345/.test(value) || isPlaceholder(value);
  return isMixed && !isNotRandom && looksRandom(value) && entropy(value) >= 4 && !DIGEST_OR_DATA.test(before(match));
}

/** The rules that find personal data and weaker signs of a credential. None of them is critical. */
export function personalDataRules(identityDomain: string, privateDomains: readonly string[]): Rule[] {
  const domains = privateDomains.map((domain) => RegExp.escape(domain)).join("|");
  const rules: (Rule | false)[] = [
    {
      name: "personal-email",
      severity: "high",
      pattern: /(?<![\w.%+-])[\w.%+-]{1,64}@(?<domain>[A-Za-z0-9][A-Za-z0-9.-]{0,100}\.[A-Za-z]{2,24})(?![\w-])/g,
      judge(match) {
        const domain = match.groups!.domain.toLowerCase();
        const isPublic = domain === identityDomain.toLowerCase() || PUBLIC_DOMAIN.test(domain);
        return sureIf(!isPublic && !SERVICE_MAILBOX.test(match[0]) && !FILE_EXTENSION.test(domain));
      },
    },
    domains !== "" && {
      name: "private-domain",
      severity: "high",
      pattern: new RegExp(`(?<![a-z0-9-])(?:${domains})(?![a-z0-9-])`, "gi"),
      judge: () => "sure",
    },
    {
      name: "home-path",
      severity: "high",
      pattern:
        /(?:(?<![\w.}>)-])(?:\/mnt\/[a-z])?\/(?:home|Users)\/|\b[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})(?<user>[\p{L}\d_][\p{L}\d_.-]{0,63})/gu,
      judge: ({ groups }) => sureIf(!GENERIC_USER.test(groups!.user) && !isPlaceholder(groups!.user)),
    },
    {
      name: "agent-config",
      severity: "high",
      pattern:
        /(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)[\\/]\.(?:pi[\\/]agent|claude|codex|gemini|cursor|copilot)[\\/](?:auth\.json|\.credentials\.json|oauth_creds\.json|settings\.json|config\.toml|sessions|projects)/g,
      judge: (_, path) => sureIf(!path.endsWith(".gitignore")),
    },
    {
      name: "high-entropy-secret",
      severity: "high",
      pattern: /(?<![\w+/-])[\w+/-]{32,256}={0,2}(?![\w+/-])/g,
      judge: (match) => sureIf(isRandomBase64(match)),
    },
    {
      name: "todo-credential",
      severity: "medium",
      pattern:
        /\b(?:TODO|FIXME|XXX|HACK)\b[^\n]{0,80}?(?:password|secret|credential|token|api[ _-]?key)(?: is |:|=) {0,3}(?<value>\S{6,100})/g,
      judge: ({ groups }) => sureIf(/\d/.test(groups!.value) && !isPlaceholder(groups!.value)),
    },
  ];
  return rules.filter((rule) => rule !== false);
}
