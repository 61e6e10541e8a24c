// Generated from the engine's types. To update it:
//   UPDATE_PROTOCOL=1 cargo test -p sextant-engine current

/**
 * What computes the context and the check.
 */
export type AnalysisBackend = "embedded" | "roam";

/**
 * A prompt has arrived.
 */
export type BeginTurn = {
/**
 * The conversation's id, by which a later process finds the work that this one leaves.
 */
session: string | null,
/**
 * The prompt came during a run.
 */
isQueued: boolean,
/**
 * Answer with what earlier prompts left broken.
 */
remind: boolean,
/**
 * The agent's shell is on, and is this machine's. If not, no checker runs.
 */
hasShell: boolean, };

/**
 * A window and tab, and the workspace that they showed when they were bound.
 */
export type Binding = {
/**
 * The window.
 */
windowId: number,
/**
 * The tab's name or id.
 */
tab: string,
/**
 * The app's id for the tab, which outlasts its name.
 */
contextId?: string,
/**
 * The workspace's id.
 */
workspaceId: string | null,
/**
 * Its name.
 */
workspaceName: string | null,
/**
 * Its folders.
 */
workspaceRoots: Array<string>, };

/**
 * The gate that stopped a line.
 */
export type Blocked = "delete" | "workspace_switch_in_place" | "unbound";

/**
 * What the cache holds, or held until it was cleared.
 */
export type CacheReport = {
/**
 * The cache folder.
 */
folder: string,
/**
 * One for each repository, or folder outside a repository.
 */
indexes: Array<CachedIndex>,
/**
 * They have just been deleted.
 */
cleared: boolean, };

/**
 * The stored index of one project.
 */
export type CachedIndex = {
/**
 * What it is the index of.
 */
origin: string,
/**
 * Its size on disk.
 */
bytes: number, };

/**
 * The state of one part.
 */
export type Check = {
/**
 * The part.
 */
name: string,
/**
 * What was found.
 */
detail: string,
/**
 * What to do about it; null if nothing is wrong.
 */
remedy: string | null, };

/**
 * The user asks for a check.
 */
export type CheckNow = {
/**
 * A git revision to compare with. With none, the turn's baseline, or `HEAD` if the agent has
 * changed nothing since that.
 */
base: string | null,
/**
 * The agent's shell is on, and is this machine's. If not, no checker runs.
 */
hasShell: boolean,
/**
 * How long the host waits.
 */
timeoutMs: number, };

/**
 * A check that someone asked for. It asks the model for nothing.
 */
export type Checked = {
/**
 * The revision that it compared with; none for the turn's baseline.
 */
base: string | null,
/**
 * The working folder's path from the root.
 */
workingFolder: string,
/**
 * Errors first, then by place.
 */
findings: Array<Finding>,
/**
 * The changed source files that were not checked, or only in part.
 */
skipped: Array<Skipped>,
/**
 * How many files the change added, edited or deleted.
 */
changedFiles: number,
/**
 * Each of those files with the deepest check that it got, in order of path.
 */
coverage: Array<Coverage>,
/**
 * The project's own checkers that the change concerned, if they were asked for.
 */
checkers?: Array<CheckerRun>,
/**
 * Compiler-style diagnostics, with paths from the working folder.
 */
text: string, };

/**
 * The project's installed checkers.
 */
export type CheckerList = {
/**
 * A line for each command, with what the user has said of it.
 */
lines: Array<string>,
/**
 * What to ask the user, before one that is due may run.
 */
question: ConsentQuestion | null,
/**
 * For the model, where it must run those that are due itself.
 */
advice: string | null, };

/**
 * Whether a checker gave a result.
 */
export type CheckerOutcome = "ran" | "reused" | "pending" | "missing" | "failed" | "timedOut";

/**
 * One of the project's checkers, and what became of it.
 */
export type CheckerRun = {
/**
 * The start of its findings' rule.
 */
name: string,
/**
 * Where it runs, from the root.
 */
folder: string,
/**
 * As a person would type it there.
 */
command: string,
/**
 * Whether it gave a result.
 */
outcome: CheckerOutcome, };

/**
 * Whether the project's checkers run in a host's turns.
 */
export type CheckersSetting = "ask" | "on" | "off";

/**
 * A prompt, and what is known of the conversation around it.
 */
export type CompileRequest = {
/**
 * The question or task, as the user wrote it.
 */
prompt: string,
/**
 * The most characters of context to return. The default is 24000.
 */
budget?: number,
/**
 * Also say why each file was chosen.
 */
explain?: boolean,
/**
 * The files just read or edited, newest first: absolute, or from the working folder.
 */
recentFiles?: Array<string>,
/**
 * The `keys` of earlier answers that are still in view, whose contents are not sent again.
 */
seen?: Array<string>,
/**
 * The text of the model's last message, which a short reply such as "yes" points into.
 */
lastAnswer?: string,
/**
 * The model asks in its own words and waits for the answer, so there always is one.
 */
explore?: boolean, };

/**
 * The context for a prompt.
 */
export type CompileResponse = {
/**
 * Whether there is anything worth giving to the model.
 */
inject: boolean,
/**
 * What the prompt was taken to ask for.
 */
procedure: Procedure,
/**
 * Exactly what the model receives; empty unless `inject`.
 */
text: string,
/**
 * The files that best fit the prompt, best first.
 */
files: Array<RankedFile>,
/**
 * The files that `text` quotes or lists, in order.
 */
shown: Array<string>,
/**
 * Those of them whose code it quotes. The others are only listed.
 */
quoted: Array<QuotedFile>,
/**
 * Stand for what `text` says, in a later request's `seen`.
 */
keys: Array<string>,
/**
 * The index was still being built, so the answer may lack something.
 */
partial: boolean,
/**
 * How the prompt was read and why each file was chosen, for people. Only with `explain`.
 */
explanation?: string, };

/**
 * The question that a host puts once for each project.
 */
export type ConsentQuestion = {
/**
 * One line.
 */
title: string,
/**
 * The commands, and what it means to run them.
 */
text: string,
/**
 * What the answer is about.
 */
checkers: Array<Invocation>, };

/**
 * One changed file, and the deepest check that it got.
 */
export type Coverage = {
/**
 * Its path from the root.
 */
path: string,
/**
 * The deepest check.
 */
level: Level,
/**
 * The change deleted it, or moved it away.
 */
isDeleted?: boolean,
/**
 * No rule read it, as with an image, a lock file or a file past the limits. Its level is `text`.
 */
isUnread?: boolean, };

/**
 * One definition.
 */
export type DefinitionSite = {
/**
 * Its file's path from the root; absolute for a library outside it.
 */
path: string,
/**
 * The line of its name.
 */
line: number,
/**
 * The last line of its body.
 */
endLine: number,
/**
 * `function`, `method`, `class` and so on.
 */
kind: string,
/**
 * Its own name.
 */
name: string,
/**
 * The type or module that it is a member of.
 */
owner: string | null,
/**
 * For an implementation that does not name its base: `through Parent`, or `has its methods`.
 */
note?: string, };

/**
 * Where a symbol is defined.
 */
export type Definitions = {
/**
 * The best match first.
 */
definitions: Array<DefinitionSite>,
/**
 * The same, with source lines, and with paths from the working folder.
 */
text: string,
/**
 * The index was still being built.
 */
partial: boolean, };

/**
 * The lines of a file that a reply holds.
 */
export type DeliveredRead = {
/**
 * The file's absolute path.
 */
path: string,
/**
 * The first line delivered.
 */
firstLine: number,
/**
 * The last.
 */
lastLine: number,
/**
 * How many the file has.
 */
totalLines: number,
/**
 * How many lines of the reply's text come before them.
 */
bodyLine: number,
/**
 * Whether the read cache may shorten this reply, or a later one against it.
 */
cacheable: boolean, };

/**
 * The state of each part.
 */
export type Diagnosis = {
/**
 * One for each part.
 */
checks: Array<Check>, };

/**
 * How a call of a model ended.
 */
export type Ending = "done" | "length" | "failed" | "aborted" | "timedOut";

/**
 * What failed, and what to do next. Both are safe to print.
 */
export type EngineFailure = {
/**
 * What failed, and with which value.
 */
message: string,
/**
 * The remedy, where there is one.
 */
hint: string | null, };

/**
 * Something that happened outside any answer.
 */
export type Event = { "event": "hello",
/**
 * The engine's version.
 */
version: string, } | { "event": "progress",
/**
 * Files indexed.
 */
done: number,
/**
 * Files to index.
 */
total: number, } | { "event": "checking",
/**
 * Those that are running now; none at the end.
 */
running: Array<string>, } | { "event": "warning",
/**
 * What is wrong.
 */
message: string, };

/**
 * The question of Pi's `explore` tool, and the conversation around it.
 */
export type ExploreParams = {
/**
 * In the model's own words.
 */
question: string,
/**
 * The keys of what the model holds, oldest first.
 */
seen: Array<string>,
/**
 * The files just read or edited, newest first.
 */
recentFiles: Array<string>, };

/**
 * What made a [`Finding`].
 */
export type Finder = Rule | string;

/**
 * One fault that the change brought in.
 */
export type Finding = {
/**
 * The rule or the checker that found it.
 */
rule: Finder,
/**
 * Whether it is proven.
 */
severity: Severity,
/**
 * The file's path from the root.
 */
path: string,
/**
 * Counted from 1.
 */
line: number,
/**
 * In characters, counted from 1.
 */
column: number,
/**
 * What is wrong. Findings with one cause have one message.
 */
message: string,
/**
 * The change that caused it, or a name that was probably meant.
 */
help: string | null, };

/**
 * The extension's answer to a [`WorkspaceStep`].
 */
export type HostAnswer = { "step": "history" } & SessionHistory | { "step": "tool",
/**
 * Why it failed or was blocked.
 */
error: string | null,
/**
 * What it printed, if it succeeded.
 */
output: string, } | { "step": "read" } & ToolRead | { "step": "stale" } | { "step": "passed" } | { "step": "run" } & ProgramExit | { "step": "models",
/**
 * Pi's models.
 */
offer: ModelOffer,
/**
 * The `sextant-chat` entries of the current branch, oldest first.
 */
chats: Array<SessionEntry>, } | { "step": "ask" } & ModelReply;

/**
 * What the index holds, once it is up to date.
 */
export type IndexReport = {
/**
 * Files indexed: source, settings and prose.
 */
files: number,
/**
 * Those that this process had to parse. The rest were in the cache.
 */
parsed: number,
/**
 * Definitions.
 */
symbols: number,
/**
 * Source files left out.
 */
skipped: Array<Skipped>, };

/**
 * A command, and where it runs.
 */
export type Invocation = {
/**
 * As a person would type it.
 */
command: string,
/**
 * From the root.
 */
folder: string, };

/**
 * The depth of a check. Each takes in those before it.
 */
export type Level = "text" | "syntax" | "names" | "types";

/**
 * Which checkers to list.
 */
export type ListCheckers = {
/**
 * Take each as due, and not only those that the agent's changes concern.
 */
all: boolean,
/**
 * Ask about those too that the user has answered for.
 */
again: boolean, };

/**
 * A symbol to look for.
 */
export type Lookup = {
/**
 * `name`, `Owner.name`, or the `PATH:LINE[:COLUMN]` of a definition or a use.
 */
target: string,
/**
 * The most places to quote in `text`; 100 by default. The list itself is always whole.
 */
limit?: number, };

/**
 * A line that holds a name.
 */
export type MentionSite = {
/**
 * Its file's path from the root.
 */
path: string,
/**
 * Its number.
 */
line: number, };

/**
 * One of Pi's models.
 */
export type ModelInfo = {
/**
 * `PROVIDER/ID`.
 */
name: string,
/**
 * How many tokens a request and its reply may have; 0 if that is unknown.
 */
contextWindow: number,
/**
 * How many a reply may have; 0 if that is unknown.
 */
maxTokens: number, };

/**
 * One message of a [`ModelRequest`].
 */
export type ModelMessage = {
/**
 * Who wrote it.
 */
speaker: Speaker,
/**
 * What it says.
 */
text: string, };

/**
 * Pi's models, each named as `PROVIDER/ID`.
 */
export type ModelOffer = {
/**
 * All that can be called.
 */
available: Array<ModelInfo>,
/**
 * The one that the session uses.
 */
session: string | null,
/**
 * Those that the user cycles through.
 */
shortlist: Array<string>, };

/**
 * What a call of a model came to.
 */
export type ModelReply = {
/**
 * How it ended.
 */
ending: Ending,
/**
 * What the model had written by then.
 */
text: string,
/**
 * The provider's words, if it failed.
 */
error: string | null, };

/**
 * One call of a model, with no tools.
 */
export type ModelRequest = {
/**
 * `PROVIDER/ID`.
 */
model: string,
/**
 * The system prompt.
 */
system: string,
/**
 * The chat, oldest first.
 */
messages: Array<ModelMessage>,
/**
 * The room that was kept for the reply.
 */
maxTokens: number,
/**
 * When to stop it.
 */
timeoutMs: number, };

/**
 * What a replaced tool of Pi's reported of a file.
 */
export type Observation = {
/**
 * The file's absolute path.
 */
path: string,
/**
 * When the call began, in milliseconds since 1970.
 */
startedAt: number,
/**
 * What it reported.
 */
observed: Observed, };

/**
 * The report in an [`Observation`].
 */
export type Observed = { "kind": "read",
/**
 * From this line.
 */
first: number,
/**
 * What it found, before any hook changed it.
 */
text: string, } | { "kind": "missing" } | { "kind": "wrote",
/**
 * What the file should now hold, among other things.
 */
texts: Array<string>, };

/**
 * A file as a change to it was planned.
 */
export type PlannedFile = {
/**
 * Its absolute path.
 */
path: string,
/**
 * Its text, decoded lossily; none if it did not exist.
 */
text: string | null,
/**
 * The text that it is to have, decoded likewise.
 */
planned: string, };

/**
 * What a prompt asks for.
 */
export type Procedure = "none" | "definition" | "callers" | "impact" | "importers" | "tests" | "outline" | "call_path" | "stack_trace" | "history" | "co_change" | "literal" | "entry_points" | "overview" | "edit" | "unused" | "cycles" | "complexity" | "most_used" | "compare" | "review" | "search";

/**
 * How a program ended.
 */
export type ProgramExit = {
/**
 * What it printed.
 */
stdout: string,
/**
 * What it complained of.
 */
stderr: string,
/**
 * Its exit status.
 */
code: number,
/**
 * Why it was stopped, or never started.
 */
stopped: string | null, };

/**
 * A prompt that wants its context.
 */
export type Prompt = {
/**
 * How long the host waits.
 */
timeoutMs: number,
/**
 * The question or task, as the user wrote it.
 */
prompt: string,
/**
 * The most characters of context to return. The default is 24000.
 */
budget?: number,
/**
 * Also say why each file was chosen.
 */
explain?: boolean,
/**
 * The files just read or edited, newest first: absolute, or from the working folder.
 */
recentFiles?: Array<string>,
/**
 * The `keys` of earlier answers that are still in view, whose contents are not sent again.
 */
seen?: Array<string>,
/**
 * The text of the model's last message, which a short reply such as "yes" points into.
 */
lastAnswer?: string,
/**
 * The model asks in its own words and waits for the answer, so there always is one.
 */
explore?: boolean, };

/**
 * A file whose code is quoted.
 */
export type QuotedFile = {
/**
 * Its path from the root.
 */
path: string,
/**
 * Its path from the working folder.
 */
localPath: string,
/**
 * Every line is there, and none is masked or clipped.
 */
whole: boolean,
/**
 * The lines that are there to the letter, white space included.
 */
verbatim: Array<QuotedLines>, };

/**
 * Lines that follow one another, in their file and in `text`.
 */
export type QuotedLines = {
/**
 * The number of the first.
 */
first: number,
/**
 * The number of the last.
 */
last: number,
/**
 * How many lines of `text` come before them.
 */
row: number, };

/**
 * One file of the ranking.
 */
export type RankedFile = {
/**
 * Its path from the root.
 */
path: string,
/**
 * Why it is there. Only with `explain`.
 */
why?: string, };

/**
 * News of the guards on Pi's `read`.
 */
export type ReadGuards = {
/**
 * Refusals that this process has not been told of.
 */
refused: Array<Refusal>,
/**
 * The tool is switched off.
 */
isOff: boolean, };

/**
 * How a call of Pi's `read` ended.
 */
export type ReadOutcome = "shown" | "refused" | "failed" | "aborted";

/**
 * One use.
 */
export type ReferenceSite = {
/**
 * Its file's path from the root.
 */
path: string,
/**
 * The line of the name.
 */
line: number,
/**
 * `call`, `read`, `write`, `type`, `inherit`, `decorator` or `import`.
 */
kind: string,
/**
 * `exact` if resolved through scopes, imports or types; `likely` if it only may be a use.
 */
confidence: string,
/**
 * The function around it, or else the type or variable, as `name` or `Owner.name`.
 */
enclosing?: string,
/**
 * How it gets there, unless it is a plain use: `base`, `construction`, `alias`, `accessor`,
 * `string` or `injection`.
 */
via?: string,
/**
 * The base's member, the class or the alias that it names.
 */
through?: string,
/**
 * The folder of the package whose definition it uses, where several have one of that name.
 */
package?: string, };

/**
 * Where a symbol is used.
 */
export type References = {
/**
 * By path, then by position. Those of namesakes in other packages come last.
 */
references: Array<ReferenceSite>,
/**
 * Other lines that hold the name, and so may use it: in templates, settings, strings.
 */
mentions: Array<MentionSite>,
/**
 * Why it may be used where its name is not written.
 */
caveats: Array<string>,
/**
 * Nothing in the project uses it: there is no reference, mention or caveat.
 */
unused: boolean,
/**
 * The same, with source lines, and with paths from the working folder.
 */
text: string,
/**
 * The index was still being built.
 */
partial: boolean, };

/**
 * A read that a hook refused.
 */
export type Refusal = {
/**
 * The file's absolute path.
 */
path: string,
/**
 * What the hook said.
 */
reason: string, };

/**
 * The outcome of a check.
 */
export type Report = {
/**
 * Errors first, then by place.
 */
findings: Array<Finding>,
/**
 * The changed source files that were not checked, or only in part.
 */
skipped: Array<Skipped>,
/**
 * How many files the change added, edited or deleted.
 */
changedFiles: number,
/**
 * Each of those files with the deepest check that it got, in order of path.
 */
coverage: Array<Coverage>,
/**
 * The project's own checkers that the change concerned, if they were asked for.
 */
checkers?: Array<CheckerRun>,
/**
 * Compiler-style diagnostics, with paths from the working folder.
 */
text: string, };

/**
 * Something to ask of the engine.
 */
export type Request = { "method": "index", "params": Record<symbol, never> } | { "method": "status", "params": Record<symbol, never> } | { "method": "doctor", "params": Record<symbol, never> } | { "method": "cache", "params": {
/**
 * Delete them too.
 */
clear: boolean, } } | { "method": "compile", "params": CompileRequest } | { "method": "def", "params": Lookup } | { "method": "impls", "params": Lookup } | { "method": "refs", "params": Lookup } | { "method": "verify", "params": VerifyRequest } | { "method": "context", "params": Prompt } | { "method": "beginTurn", "params": BeginTurn } | { "method": "toolStarted", "params": ToolCall } | { "method": "dialogClosed", "params": {
/**
 * When it opened, in milliseconds since 1970.
 */
openedAt: number,
/**
 * When it closed.
 */
closedAt: number, } } | { "method": "toolFinished", "params": {
/**
 * The call's id.
 */
id: string,
/**
 * False if it cannot have written anything.
 */
ran: boolean,
/**
 * How it ended, if it was a call of this machine's shell.
 */
shell: ShellResult | null, } } | { "method": "strandedUses", "params": Record<symbol, never> } | { "method": "verifyTurn", "params": Stop } | { "method": "checkNow", "params": CheckNow } | { "method": "listCheckers", "params": ListCheckers } | { "method": "allowCheckers", "params": {
/**
 * Those of the question.
 */
checkers: Array<Invocation>,
/**
 * The answer.
 */
isAllowed: boolean, } } | { "method": "interrupt", "params": Record<symbol, never> } | { "method": "workspace", "params": WorkspaceRequest } | { "method": "withhold", "params": ReadGuards } | { "method": "compareDisks", "params": Observation };

/**
 * What each method returns.
 */
export type Results = { index: IndexReport, status: Status, doctor: Diagnosis, cache: CacheReport, compile: CompileResponse, def: Definitions, impls: Definitions, refs: References, verify: Report, context: CompileResponse, beginTurn: Verdict | null, toolStarted: null, dialogClosed: null, toolFinished: null, strandedUses: StrandedUses | null, verifyTurn: Verdict | null, checkNow: Checked, listCheckers: CheckerList, allowCheckers: null, interrupt: null, workspace: WorkspaceStep, withhold: null, compareDisks: boolean, };

/**
 * One of roam's violations.
 */
export type RoamFinding = {
/**
 * roam's category.
 */
rule: string,
/**
 * An error for `FAIL`.
 */
severity: Severity,
/**
 * From the root; empty when roam names no file.
 */
path: string,
/**
 * 1 when roam names none.
 */
line: number,
/**
 * What is wrong, and roam's remedy.
 */
message: string, };

/**
 * What roam makes of a turn.
 */
export type RoamVerdict = {
/**
 * Its violations, errors first.
 */
findings: Array<RoamFinding>,
/**
 * The changed files, if roam could not finish.
 */
skipped: Array<Skipped>,
/**
 * The same, for people.
 */
text: string,
/**
 * Once a turn that changed files is over: those that are still changed.
 */
changed: Array<string> | null,
/**
 * A message for the model. At a stop it sends the turn back; at a prompt it goes with that.
 */
message: string | null,
/**
 * Which of the prompt's fix requests the message is, from 1; 0 if it is none.
 */
round: number,
/**
 * How many fix requests a prompt may draw.
 */
maxRounds: number,
/**
 * Whether the user should see the findings.
 */
isShown: boolean, };

/**
 * The parameters of Pi's `rp_exec` tool, with the defaults filled in.
 */
export type RpExecParams = {
/**
 * JSON in place of Markdown.
 */
rawJson: boolean,
/**
 * No connection chatter from `rp-cli`.
 */
quiet: boolean,
/**
 * A failure ends the line even before `;`.
 */
failFast: boolean,
/**
 * How long the line may take.
 */
timeoutMs: number,
/**
 * Where the output is cut.
 */
maxOutputChars: number,
/**
 * Another window, for this call only.
 */
windowId?: number,
/**
 * Another tab, for this call only.
 */
tab?: string,
/**
 * A command line, such as `search retry src && read src/net.py 10 40`. `help` lists them all.
 */
cmd: string,
/**
 * Let the line delete files or workspaces.
 */
allowDelete: boolean,
/**
 * Let the line switch the current window to another workspace.
 */
allowWorkspaceSwitchInPlace: boolean,
/**
 * Treat an edit that changes nothing as an error.
 */
failOnNoopEdits: boolean, };

/**
 * A kind of fault. Those that can hide others come first.
 */
export type Rule = "conflict-marker" | "syntax" | "broken-config" | "placeholder" | "mask-written-back" | "missing-module" | "removed-name" | "missing-name" | "undefined-name" | "call-mismatch" | "library-mismatch" | "undeclared-package" | "literal-mismatch" | "missing-await" | "result-count" | "unmet-interface" | "missing-case" | "duplicate-definition" | "unused-import" | "unused-variable" | "secret" | "leftover-name" | "import-cycle" | "unused-function" | "swallowed-error" | "complexity" | "weakened-test";

/**
 * A custom entry of a Pi session.
 */
export type SessionEntry = {
/**
 * Its type.
 */
customType: string,
/**
 * Its data.
 */
data: unknown, };

/**
 * Custom entries, each list oldest first.
 */
export type SessionHistory = {
/**
 * Those of the current branch. An `rp_bind` result counts as an entry of that type.
 */
branch: Array<SessionEntry>,
/**
 * Those of every branch.
 */
session: Array<SessionEntry>,
/**
 * Those of the session that this one was just forked from.
 */
parent: Array<SessionEntry>, };

/**
 * What the user has set, and the defaults.
 */
export type Settings = {
/**
 * Give the model the code that each prompt is about.
 */
injectContext: boolean,
/**
 * The most characters injected for one prompt.
 */
contextBudget: number,
/**
 * How long a prompt waits for its context. ROAM_COMPILE_TIMEOUT overrides it.
 */
compileTimeoutMs: number,
/**
 * Gitignore patterns of files whose text is never sent unasked, nor by rp_exec.
 */
neverQuote: Array<string>,
/**
 * Check what each turn changed, and ask the model to fix what it broke.
 */
verify: boolean,
/**
 * Verify rules to switch off.
 */
disabledRules: Array<string>,
/**
 * Whether the project's own checkers, such as tsc or cargo check, run after each turn.
 */
checkers: CheckersSetting,
/**
 * Shell commands to run as checkers, in place of those that are found.
 */
checkCommands: Array<string>,
/**
 * How long the check after a turn may take. ROAM_VERIFY_TIMEOUT overrides it.
 */
verifyTimeoutMs: number,
/**
 * What computes the context and the check.
 */
analysisBackend: AnalysisBackend,
/**
 * Draw each tool call in two lines.
 */
quietRendering: boolean,
/**
 * Tools to leave in Pi's own form.
 */
stockTools: Array<string>,
/**
 * Shorten a repeated read to a marker or a diff.
 */
readcacheReadFile: boolean,
/**
 * Give the model rp_exec and rp_bind.
 */
rpExec: boolean,
/**
 * What runs rp_exec. auto takes RepoPrompt when its command is on PATH.
 */
workspaceBackend: WorkspaceBackend,
/**
 * Folders that rp_exec may use besides the working folder.
 */
workspaceRoots: Array<string>,
/**
 * Add what rp_exec reads to the selection.
 */
autoSelectReadSlices: boolean,
/**
 * The PROVIDER/ID that chat, plan and review ask. Unset, it is the session's model.
 */
oracleModel?: string,
/**
 * Lines of a collapsed rp_exec result. Unset, it is a one-line summary.
 */
collapsedMaxLines?: number, };

/**
 * How sure a [`Finding`] is.
 */
export type Severity = "error" | "warning";

/**
 * How a call of the model's shell ended.
 */
export type ShellResult = {
/**
 * Its status was 0.
 */
passed: boolean,
/**
 * What it printed; none if that was cut short, or the command was.
 */
output: string | null, };

/**
 * A file that an answer leaves out.
 */
export type Skipped = {
/**
 * Its path from the root.
 */
path: string,
/**
 * Why it was left out.
 */
reason: string, };

/**
 * Who wrote a [`ModelMessage`].
 */
export type Speaker = "user" | "assistant";

/**
 * The state of the engine.
 */
export type Status = {
/**
 * The engine's version.
 */
version: string,
/**
 * The folder that is indexed.
 */
root: string,
/**
 * The index's file; null while it is kept in memory.
 */
cache: string | null,
/**
 * Files indexed.
 */
files: number,
/**
 * Definitions.
 */
symbols: number,
/**
 * Files waiting to be indexed.
 */
pending: number,
/**
 * Whether a watcher saves each request a scan of the tree.
 */
watcher: boolean, };

/**
 * The agent has stopped.
 */
export type Stop = {
/**
 * Whether the turn can be sent back.
 */
mayAsk: boolean,
/**
 * The agent's shell is on, and is this machine's. If not, no checker runs.
 */
hasShell: boolean,
/**
 * How long the host waits.
 */
timeoutMs: number, };

/**
 * A note for the model, to go with the result of its edit.
 */
export type StrandedUses = {
/**
 * What the model reads.
 */
message: string,
/**
 * How many lines are to be brought up to date.
 */
lines: number,
/**
 * Their files, by paths that open from the working folder.
 */
files: Array<string>, };

/**
 * A call of one of the agent's tools.
 */
export type ToolCall = {
/**
 * Tells it from the calls that run beside it.
 */
id: string,
/**
 * The tool's name.
 */
name: string,
/**
 * As the model gave them.
 */
args: unknown, };

/**
 * What a call of Pi's `read` came to.
 */
export type ToolRead = {
/**
 * How it ended.
 */
outcome: ReadOutcome,
/**
 * What a model would have got.
 */
text: string,
/**
 * What a replaced `read` found at that path before any hook changed it, where that is certain.
 */
unfiltered: string | null,
/**
 * No hook was seen to change the path or the text.
 */
isVerbatim: boolean,
/**
 * How many dialogs opened meanwhile.
 */
dialogs: number, };

/**
 * The outcome of a check of an agent's turn.
 */
export type TurnReport = {
/**
 * Once a turn that changed files is over: the coverage of those that are still changed.
 */
changed: Array<Coverage> | null,
/**
 * Errors first, then by place.
 */
findings: Array<Finding>,
/**
 * The changed source files that were not checked, or only in part.
 */
skipped: Array<Skipped>,
/**
 * How many files the change added, edited or deleted.
 */
changedFiles: number,
/**
 * Each of those files with the deepest check that it got, in order of path.
 */
coverage: Array<Coverage>,
/**
 * The project's own checkers that the change concerned, if they were asked for.
 */
checkers?: Array<CheckerRun>,
/**
 * Compiler-style diagnostics, with paths from the working folder.
 */
text: string,
/**
 * A message for the model. At a stop it sends the turn back; at a prompt it goes with that.
 */
message: string | null,
/**
 * Which of the prompt's fix requests the message is, from 1; 0 if it is none.
 */
round: number,
/**
 * How many fix requests a prompt may draw.
 */
maxRounds: number,
/**
 * Whether the user should see the findings.
 */
isShown: boolean, };

/**
 * What a host shows and does after a check of a turn.
 */
export type Verdict = {
/**
 * The working folder's path from the root, for showing paths as the agent's tools take them.
 */
workingFolder: string, } & (TurnReport | RoamVerdict);

/**
 * What to check.
 */
export type VerifyRequest = {
/**
 * The git revision to compare with; `HEAD` by default.
 */
base: string | null,
/**
 * Check what the next commit would hold, and not the files on disk.
 */
staged: boolean,
/**
 * Rules not to run.
 */
disabledRules: Array<string>, };

/**
 * Something that the extension wants done.
 */
export type WorkspaceAction = { "kind": "exec",
/**
 * Its parameters.
 */
params: RpExecParams, } | { "kind": "explore",
/**
 * What it asks.
 */
params: ExploreParams, } | { "kind": "bind",
/**
 * The window.
 */
windowId: number,
/**
 * The tab's name or id.
 */
tab: string, } | { "kind": "restore" };

/**
 * Which backend the user asked for.
 */
export type WorkspaceBackend = "auto" | "embedded" | "repoprompt";

/**
 * What an action came to.
 */
export type WorkspaceReply = {
/**
 * Whether it succeeded.
 */
ok: boolean,
/**
 * What to tell the model or the user.
 */
text: string,
/**
 * `rp-cli`'s exit status, or its like on the embedded backend. None if nothing ran.
 */
exitCode: number | null,
/**
 * The text was cut.
 */
truncated: boolean,
/**
 * An edit changed nothing.
 */
editNoop: boolean,
/**
 * A line that can write was run.
 */
writes: boolean,
/**
 * Pi's tools act on another disk.
 */
isElsewhere: boolean,
/**
 * The gate that stopped the line.
 */
blocked: Blocked | null,
/**
 * Present if the line did nothing but read one file.
 */
read: DeliveredRead | null,
/**
 * What `explore` found, less its text.
 */
explored: CompileResponse | null,
/**
 * The binding from now on.
 */
binding: Binding | null,
/**
 * What to append to the session.
 */
entries: Array<SessionEntry>, };

/**
 * The parameters of the serve method `workspace`.
 */
export type WorkspaceRequest = { "op": "start",
/**
 * What to do.
 */
action: WorkspaceAction,
/**
 * Under which settings.
 */
setup: WorkspaceSetup, } | { "op": "resume",
/**
 * What it asked for.
 */
answer: HostAnswer, };

/**
 * Pi's state as of this request, and the user's settings, which the engine fills in.
 */
export type WorkspaceSetup = {
/**
 * The names of Pi's tools that are switched on.
 */
tools: Array<string>,
/**
 * Those of them that an extension or an embedder has replaced.
 */
replaced: Array<string>,
/**
 * They are known to act on another disk.
 */
isElsewhere: boolean, };

/**
 * The result of the serve method `workspace`.
 */
export type WorkspaceStep = { "step": "done",
/**
 * How it went.
 */
reply: WorkspaceReply, } | { "step": "history" } | { "step": "tool",
/**
 * `write`, `bash` or `powershell`.
 */
name: string,
/**
 * Its arguments.
 */
args: Record<string, string>,
/**
 * A file that must stay as it was until the tool writes it.
 */
unchanged: PlannedFile | null,
/**
 * What is about to be deleted. Nothing at or beneath it may change until then.
 */
doomed: string | null,
/**
 * A file to remove once the hooks have let the call pass. If it is gone already, another
 * process has gone ahead, and the tool must not run.
 */
ticket: string | null,
/**
 * Stop the call before it acts, unless a hook asked the user about it.
 */
tentative: boolean, } | { "step": "rehearse",
/**
 * The tool.
 */
name: string,
/**
 * Its arguments.
 */
args: Record<string, string>, } | { "step": "read",
/**
 * From the working folder, or absolute.
 */
path: string,
/**
 * The first line.
 */
offset: number | null,
/**
 * How many lines.
 */
limit: number | null, } | { "step": "run",
/**
 * The path of `rp-cli` or `rpce-cli`.
 */
program: string,
/**
 * Its arguments.
 */
args: Array<string>,
/**
 * When to stop it.
 */
timeoutMs: number, } | { "step": "models" } | { "step": "ask",
/**
 * The call.
 */
request: ModelRequest, };
