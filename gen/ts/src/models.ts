// @generated from proto/soma/v1. Do not edit.

export type Json = null | boolean | number | bigint | string | Json[] | { [name: string]: Json };
export type Code = "invalid" | "unauthenticated" | "payment_required" | "forbidden" | "mandate" | "not_found" | "wrong_state" | "lease_lost" | "duplicate" | "too_large" | "rate_limited" | "internal" | "unavailable";
export interface CallOptions { signal?: AbortSignal | undefined }

/** Asks what waits, what is being worked on, and what was refused. */
export interface ActivityRequest {
  /** The most agents, and the most refusals, to list: 100 by default, 1000 at most. */
  limit?: number | undefined;
}

/** Pins a peer. */
export interface AddPeerRequest {
  /** A name for it: letters, digits, `-` and `.`. */
  name: string;
  /** Its gRPC port, as `HOST:PORT`. Anywhere but loopback it must serve TLS. */
  address: string;
  /** Its key, as its `/healthz` shows it. */
  publicKey: string;
  /** The only agents of this hub that it may address. Default: all of them. */
  agents?: ReadonlyArray<string> | undefined;
  /** The spaces from which its envelopes may recall. Default: none. */
  spaces?: ReadonlyArray<string> | undefined;
  /** The authorities that its certificate is checked against, as PEM. Default: the usual ones. */
  ca?: string | undefined;
  /** Lets these settings replace those of a peer that has this name and key. */
  replace?: boolean | undefined;
}

/** Adds a provider. */
export interface AddProviderRequest {
  /** 1 to 63 letters, digits, `-`, `_` and `.`. */
  name: string;
  /** `openai` or `anthropic`. Default: the name, if it is one of those. */
  api?: string | undefined;
  /** Default: the address of that API's maker. */
  baseUrl?: string | undefined;
  /** It must end in `_API_KEY`. It has a default only with the default address. */
  keyEnv?: string | undefined;
  /** Never record its replies for replay. */
  noReplay?: boolean | undefined;
  /** The provider's ids that every agent may use. `*` stands for all. */
  sharedIds?: ReadonlyArray<string> | undefined;
  /** Replace the settings of a provider that has this name. Its prices stay. */
  replace?: boolean | undefined;
}

/** Adds a schedule. One that is replaced keeps its last run, and stays paused if it was. */
export interface AddScheduleRequest {
  /** Up to 64 letters, digits, dots, hyphens and underscores. */
  name: string;
  /** Five fields, such as `0 3 * * *`, or `@hourly`, `@daily`, `@weekly`, `@monthly` or `@yearly`. */
  cron?: string | undefined;
  /** In place of `cron`: the seconds between ticks, 1 at least. The first is that long from now. */
  everyS?: number | undefined;
  /** An IANA time zone for `cron`, such as `Europe/Berlin`. Default UTC. */
  timezone?: string | undefined;
  /** Send a tick even while the last run is open. */
  overlap?: boolean | undefined;
  /** What each tick sends. It has no `id`, `created_at`, `not_before`, `parent_id` or `signature`. */
  envelope?: EnvelopeInit | undefined;
}

/** Adds a webhook. It is sent what happens from now on. */
export interface AddWebhookRequest {
  /** An `https` or `http` URL. A user and password in it are sent as Basic authentication. */
  url?: string | undefined;
  /** Any of `done`, `failed`, `declined`, `cancelled`, `expired`, `closed` (those five), `held`, `question`, `overrun` and `budget`. Default: `failed`, `expired` and the last four. */
  on?: ReadonlyArray<string> | undefined;
  /** Makes the call safe to repeat: a second call with it returns the same secret. */
  requestId?: string | undefined;
  /** In place of `url`: the webhook whose events are to change. */
  id?: string | undefined;
}

/** A registered agent. */
export interface AgentInit {
  /** Its folded name. */
  name: string;
  /** Its current key, in base64. Empty if it has only tokens, or is revoked. */
  publicKey?: string | undefined;
  /** What it can do. */
  capabilities?: ReadonlyArray<string> | undefined;
  /** What it charges for one envelope, in USD. */
  costPerCall?: number | undefined;
  /** What it is for, in up to 1024 characters. */
  description?: string | undefined;
  /** Whether it is shut out until the operator registers it again. */
  revoked?: boolean | undefined;
  /** Its earlier keys, which still verify what they signed. */
  oldKeys?: ReadonlyArray<OldKeyInit> | undefined;
  /** The address at which it is paid. Empty if it has none. */
  wallet?: string | undefined;
}

/** Answers a question. */
export interface AnswerRequest {
  /** The question. */
  questionId: string;
  /** One of its `options`, or if it has none, any JSON but null, of up to 32768 characters. */
  answer: unknown;
  /** Who answers. Default: the bearer token's agent, else the operator, else the addressee. */
  agent?: string | undefined;
  /** The id of the message that brings the answer, such as A2A's `messageId`. */
  messageId?: string | undefined;
  /** Refs of artifacts that come with the answer, which the asker may then read. */
  artifacts?: ReadonlyArray<string> | undefined;
}

/** Lets a held envelope go ahead. */
export interface ApproveRequest {
  /** The envelope. */
  id: string;
  /** Why, in up to 8192 characters. */
  reason?: string | undefined;
  /** Who approves. Default: the sender of the tree's root. */
  agent?: string | undefined;
}

/** Asks a question on behalf of a claimed envelope. */
export interface AskRequest {
  /** The envelope. */
  id: string;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** The text, of up to 32768 characters. */
  question: string;
  /** The only answers to accept: up to 64, each of up to 256 characters. */
  options?: ReadonlyArray<string> | undefined;
  /** Who should answer. Default: the sender of the tree's root, or else the operator. */
  to?: string | undefined;
  /** A later `Ask` with this key returns this question, however it is worded. */
  key?: string | undefined;
  /** When the question stops taking an answer. */
  expiresAt?: number | Date | undefined;
  /** Who asks. Default: the holder. */
  agent?: string | undefined;
}

/** Withdraws an envelope. */
export interface CancelRequest {
  /** The envelope. */
  id: string;
  /** Why, in up to 8192 characters. */
  reason?: string | undefined;
  /** Who cancels: its sender, which is the default, or an ancestor's. */
  agent?: string | undefined;
}

/** Takes a lease on one envelope. */
export interface ClaimRequest {
  /** Who claims. Default: the bearer token's agent. */
  agent?: string | undefined;
  /** Which envelope. Left out, the oldest of the highest priority that the agent may claim. */
  id?: string | undefined;
  /** How long the lease lasts, in seconds: 900 by default, 86400 at most. */
  leaseS?: number | undefined;
  /** A secret of the claimer's choice. A repeat with the same token returns the same claim. */
  leaseToken?: string | undefined;
  /** If there is no work, wait up to this many seconds for some. */
  waitS?: number | undefined;
  /** Declares `{amount, asset}` for an envelope whose `cost_usdc` is unpaid. */
  payment?: unknown | undefined;
  /** Return the claim that `lease_token` already holds, if any, and take no other work. */
  repeatOnly?: boolean | undefined;
  /** Take only work that was delegated, at any depth, below this envelope. */
  below?: string | undefined;
}

/** Records an envelope's one result. */
export interface CompleteRequest {
  /** The envelope. */
  id: string;
  /** Any JSON. */
  result?: unknown | undefined;
  /** Who completes. Default: the holder, or the addressee if there is none. */
  agent?: string | undefined;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** All that the attempt used. Its cost is drawn from the budget once, even if this is refused. */
  usage?: UsageInit | undefined;
  /** The executor's signature on the work, which counts toward its reputation. */
  receipt?: ReceiptInit | undefined;
  /** What was learnt. It is stored with the result, with the envelope as its source. */
  facts?: ReadonlyArray<NewFactInit> | undefined;
  /** The space for `facts`. Default: the envelope's `context_space`. */
  space?: string | undefined;
  /** Refs of artifacts to hand back, which the envelope's sender may then read. */
  artifacts?: ReadonlyArray<string> | undefined;
}

/** Asks how much awaits the caller's decision. */
export interface CountDecisionsRequest {
}

/** Asks for a nonce. */
export interface CreateNonceRequest {
}

/** Asks for an agent's token. */
export interface CreateTokenRequest {
  /** The agent. If the operator names one that is not registered, it is registered with no key. */
  agent: string;
  /** From `CreateNonce`. The operator needs none. */
  nonce?: string | undefined;
  /** The registered key's proof for the purpose `token`, in base64. */
  signature?: string | undefined;
  /** How long the token lasts. Default: a day for a proof, and until revoked for the operator. */
  ttlS?: number | undefined;
}

/** Turns an envelope down. */
export interface DeclineRequest {
  /** The envelope. */
  id: string;
  /** Why, in up to 8192 characters. */
  reason?: string | undefined;
  /** Who declines. Default: the holder, else the addressee; for a held envelope, the root's sender. */
  agent?: string | undefined;
  /** The current lease's token, if the envelope is claimed. */
  leaseToken?: string | undefined;
}

/** Asks for one step of embedding, across every space. */
export interface EmbedFactsRequest {
  /** Continues an earlier step. */
  cursor?: string | undefined;
}

/** Adds partial output to a claimed envelope's events. */
export interface EmitRequest {
  /** The envelope. */
  id: string;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Any JSON but null, of up to 64 KiB. */
  output: unknown;
  /** A later `Emit` by this agent with this key adds nothing, in any attempt. */
  key?: string | undefined;
  /** Who emits. Default: the holder. */
  agent?: string | undefined;
}

/** One piece of work, signed. The signature covers every member but `signature` and those that the hub owns. */
export interface EnvelopeInit {
  /** Why the work is wanted. */
  goal: string;
  /** What to do. */
  task: string;
  /** The agent that should do it. Default `*`: any one agent that is able. */
  to?: string | undefined;
  /** The agent that asks. Default `anonymous`. */
  sender?: string | undefined;
  /** An agent needs one of these to take a `*` envelope. An addressee needs none. */
  capability?: ReadonlyArray<string> | undefined;
  /** The most tokens of context that the receiver is handed. Default 2000, or what goal and task need if that is more and the hub signs. It then adds 2000 to a goal and task of over 200 tokens if facts or artifacts are asked for. */
  tokenBudget?: number | undefined;
  /** What to recall into the context. */
  contextQuery?: string | undefined;
  /** Artifacts to put into the context, each `sha256:` and 64 hex digits. */
  coldRefs?: ReadonlyArray<string> | undefined;
  /** Seconds after `created_at`, or a later `not_before`, at which delivery stops. Default 3600. */
  ttlS?: number | undefined;
  /** Whether it may leave the hub. Default private. */
  visibility?: "private" | "shared" | "public" | undefined;
  /** Unique in a hub, up to 128 characters. Default: the time and 64 random bits, in hex. */
  id?: string | undefined;
  /** Unix seconds. Default: now. */
  createdAt?: number | Date | undefined;
  /** Limits on what may be spent and who may be paid. */
  mandate?: MandateInit | undefined;
  /** The most that the sender will pay. */
  priceUsdc?: number | undefined;
  /** The exact charge, which must be authorised before the work is claimed. */
  costUsdc?: number | undefined;
  /** The envelope whose holder delegates this one. */
  parentId?: string | undefined;
  /** Any JSON, for programs to read. Integers must be below 2^53. */
  input?: unknown | undefined;
  /** How many claims may fail or lapse before the envelope fails. 3 if unset. */
  maxAttempts?: number | undefined;
  /** The space that `context_query` recalls from. `default` if unset. */
  contextSpace?: string | undefined;
  /** From -100 to 100. Higher is claimed first, then older. If unset, the parent's, or 0. */
  priority?: number | undefined;
  /** Unix seconds. Until then nobody can claim it, and `ttl_s` counts from then. */
  notBefore?: number | Date | undefined;
  /** Envelopes with the same sender, addressee and key run one at a time, in the order sent. */
  orderKey?: string | undefined;
  /** Made by the sender, or else by the hub. */
  signature?: SignatureInit | undefined;
}

/** A signed parcel. */
export interface ExchangeRequest {
  /** The key of the hub that sends it, in base64. */
  publicKey: string;
  /** A `Parcel`, serialised. */
  parcel?: Uint8Array | undefined;
  /** Over both hubs' keys and the parcel's hash, in base64. */
  signature: string;
}

/** Asks for a page of a history. */
export interface ExportHistoryRequest {
  /** The key of the hub whose imported history is wanted. Default: this hub's own history. */
  hub?: string | undefined;
  /** How many events to skip. */
  after?: number | undefined;
  /** The first page's checkpoint, so that all pages lead to the same one. Default: the latest. */
  checkpoint?: string | undefined;
  /** The most events to give: 1000 by default and at most. */
  limit?: number | undefined;
}

/** Ends an attempt without a result. */
export interface FailRequest {
  /** The envelope. */
  id: string;
  /** What went wrong, in up to 8192 characters. */
  reason?: string | undefined;
  /** Who fails. Default: the holder. */
  agent?: string | undefined;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Seconds before the next attempt. Default: 1, doubled for each earlier attempt, 300 at most. */
  retryAfterS?: number | undefined;
  /** Fail the envelope now, whatever attempts remain. */
  final?: boolean | undefined;
  /** All that the attempt used. Its cost is drawn from the budget once, even if this is refused. */
  usage?: UsageInit | undefined;
  /** A shutdown ended the work. It is queued again at once, and uses no attempt. */
  interrupted?: boolean | undefined;
  /** The work was killed from outside. It uses an attempt, but the next replays its model calls. */
  replay?: boolean | undefined;
}

/** Erases one fact, or the caller's facts that have an origin, a tag, or both. */
export interface ForgetRequest {
  /** The fact. */
  id?: string | undefined;
  /** Its owner. The operator may leave it out. */
  agent?: string | undefined;
  /** Makes a repeat harmless. Unique among this agent's requests. */
  requestId?: string | undefined;
  /** In place of `id`: a place, a file or a folder. */
  origin?: string | undefined;
  /** In place of `id`: a tag. */
  tag?: string | undefined;
  /** Where to look for `origin` or `tag`. Default: `default`. */
  space?: string | undefined;
  /** The absolute path of `origin`. What is mirrored from there is chosen however it is cited, and what is mirrored from another absolute path is not. It is required if `origin` fits several. */
  path?: string | undefined;
}

/** Asks for a checkpoint. */
export interface GetCheckpointRequest {
  /** The size of a checkpoint that the caller holds. */
  since?: number | undefined;
}

/** Asks for an envelope's context. For its sender, and the last agent to claim it. */
export interface GetContextRequest {
  /** The envelope. */
  id: string;
}

/** Reads one fact. */
export interface GetFactRequest {
  /** The fact. */
  id: string;
  /** Who asks. */
  agent?: string | undefined;
}

/** Reads one question. */
export interface GetQuestionRequest {
  /** The question. */
  questionId: string;
  /** Wait up to this many seconds while it is open. */
  waitS?: number | undefined;
}

/** Reads one envelope. */
export interface GetRequest {
  /** The envelope. */
  id: string;
  /** Wait up to this many seconds for it to close, and for a withheld result to be released. */
  waitS?: number | undefined;
  /** `question`: stop waiting also when a question is open at or below the envelope. */
  returnOn?: string | undefined;
  /** With `return_on`, pass over the questions whose `seq` is not above this. */
  questionsAfter?: number | undefined;
}

/** Reads one of the caller's own steps. */
export interface GetStepRequest {
  /** The envelope. */
  id: string;
  /** The step's name. */
  key: string;
  /** Whose step. Default: the holder's. */
  agent?: string | undefined;
  /** Names the agent by one of its leases. */
  leaseToken?: string | undefined;
}

/** Asks for one envelope in brief, with what the caller can do to it. */
export interface GetSummaryRequest {
  /** The envelope. */
  id: string;
}

/** Asks how the hub is. */
export interface HealthRequest {
}

/** Renews a lease. */
export interface HeartbeatRequest {
  /** The envelope. */
  id: string;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Seconds from now that the lease should last. Default: as long as it was last given. */
  leaseS?: number | undefined;
  /** Any JSON of up to 4096 characters, which `Get` shows. */
  progress?: unknown | undefined;
  /** Who renews. Default: the holder. */
  agent?: string | undefined;
  /** True gives up the holder's place under `max_in_flight`, and keeps the lease. False asks for a place again, ahead of new claims. Left out, neither changes. */
  idle?: boolean | undefined;
  /** With `idle` false, wait up to this many seconds for a place. */
  waitS?: number | undefined;
}

/** One event of an export. */
export interface HistoryEntryInit {
  /** Its place in the hub's history, from 1. */
  seq?: number | undefined;
  /** Its salted commitment. */
  commitment?: Uint8Array | undefined;
  /** The hash chain up to it, which is also its leaf hash in the tree. */
  link?: Uint8Array | undefined;
  /** What it commits to. Absent if that is private or erased. */
  opening?: OpeningInit | undefined;
}

/** One line of an export. */
export interface HistoryPageInit {
  /** `soma/1 history`. */
  format?: string | undefined;
  /** The signed note of the whole export. */
  checkpoint?: string | undefined;
  /** Events that follow one another. */
  entries?: ReadonlyArray<HistoryEntryInit> | undefined;
  /** The proof that the checkpoint extends the history up to this page's end. */
  consistency?: ReadonlyArray<Uint8Array> | undefined;
  /** The key of the hub that wrote the page, in base64. */
  publicKey?: string | undefined;
  /** Its signature on all other members, in base64. */
  signature?: string | undefined;
}

/** Asks whom the hub takes the caller for. */
export interface IdentifyRequest {
}

/** Adds agents. */
export interface ImportAgentsRequest {
  /** As `ListAgents` gave them. */
  agents?: ReadonlyArray<AgentInit> | undefined;
  /** Leave the agents that are registered already as they are. */
  onlyNew?: boolean | undefined;
}

/** Hands over a page of another hub's history. Pages come in order. */
export interface ImportHistoryRequest {
  /** One line of an export. */
  page?: HistoryPageInit | undefined;
  /** The size of the checkpoint that this hub holds of that history, or 0. */
  since?: number | undefined;
  /** The proof that the page's checkpoint extends that one. */
  consistency?: ReadonlyArray<Uint8Array> | undefined;
}

/** Asks for one agent's receipts or breaches, newest first. */
export interface LatestEvidenceRequest {
  /** The agent. */
  agent: string;
  /** Its breaches, and not its receipts. */
  breaches?: boolean | undefined;
  /** The most to return: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Lists agents by name. */
export interface ListAgentsRequest {
  /** Only this one. */
  agent?: string | undefined;
  /** Only those that have this capability. */
  capability?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Reads the ends of an envelope's keyed children, and of those that it has suspended on. */
export interface ListChildEndsRequest {
  /** The parent. */
  id: string;
  /** The most to return: 100 by default, 1000 at most. Large results make a page shorter. */
  limit?: number | undefined;
  /** Start after this page. Empty starts with the first child that ended. */
  cursor?: string | undefined;
  /** If there is none, wait up to this many seconds for one, or for the parent to close. */
  waitS?: number | undefined;
}

/** Reads a page of an envelope's events. */
export interface ListEventsRequest {
  /** The envelope. */
  id: string;
  /** Start after this event. Empty starts at the beginning. */
  cursor?: string | undefined;
  /** Include the events of every envelope below it that the caller may read. */
  tree?: boolean | undefined;
  /** The most to return: 100 by default, 1000 at most. Large events make a page shorter. */
  limit?: number | undefined;
  /** If there is none, wait up to this many seconds for one. */
  waitS?: number | undefined;
}

/** Asks for evidence, oldest first. */
export interface ListEvidenceRequest {
  /** Only this agent's. */
  agent?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Lists facts. */
export interface ListFactsRequest {
  /** Who asks. Its private facts are listed too. */
  agent?: string | undefined;
  /** Which space. Default: `default`. */
  space?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. Large facts make a page shorter. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
  /** Leave out the shared facts. */
  onlyPrivate?: boolean | undefined;
  /** Only facts from this place, file or folder. */
  origin?: string | undefined;
  /** Only facts with this tag. */
  tag?: string | undefined;
  /** List them in the opposite order, which begins with the last that was stored. */
  reverse?: boolean | undefined;
  /** The absolute path of `origin`, as in `Forget`. */
  path?: string | undefined;
}

/** Lists what is held of other hubs' histories. */
export interface ListHistoriesRequest {
}

/** Reads one page of an agent's inbox. */
export interface ListInboxRequest {
  /** Whose inbox. Default: the bearer token's agent. */
  agent?: string | undefined;
  /** The most items to return: 100 by default, 1000 at most. Large items make a page shorter. */
  limit?: number | undefined;
  /** Start after this item. Empty starts at the beginning. */
  cursor?: string | undefined;
  /** If there is nothing, wait up to this many seconds for something. */
  waitS?: number | undefined;
}

/** Lists the limits. */
export interface ListLimitsRequest {
}

/** Asks what is mirrored. */
export interface ListMirroredRequest {
  /** A file, or a folder. */
  path: string;
  /** Who mirrors it. */
  agent?: string | undefined;
  /** Which space. Default: `default`. */
  space?: string | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Lists an envelope's model calls. */
export interface ListModelCallsRequest {
  /** The envelope. */
  id: string;
  /** The most calls to list: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Where the last page ended. */
  cursor?: string | undefined;
}

/** Lists payments, newest first. */
export interface ListPaymentsRequest {
  /** Only those in this state. */
  state?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Lists the peers. */
export interface ListPeersRequest {
}

/** Lists the providers. */
export interface ListProvidersRequest {
}

/** Reads an envelope's pushes. */
export interface ListPushesRequest {
  /** The envelope. */
  id: string;
  /** Who asks. Default: the envelope's sender. */
  agent?: string | undefined;
}

/** Lists open questions, oldest first. */
export interface ListQuestionsRequest {
  /** Only those put to this agent. Default: all that the caller may answer. */
  agent?: string | undefined;
  /** Those that were asked at or below this envelope, whoever may answer them. */
  id?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. Long questions make a page shorter. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
  /** If there is none, wait up to this many seconds for one. */
  waitS?: number | undefined;
}

/** Lists envelopes, newest first. */
export interface ListRequest {
  /** Only those in this state. */
  status?: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting" | undefined;
  /** Only those addressed so. */
  to?: string | undefined;
  /** Only those from this agent. */
  sender?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. Large envelopes make a page shorter. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
  /** Only the children of this envelope. */
  parentId?: string | undefined;
  /** Only those that the hub took in at or after this time: Unix seconds, or in JSON also ISO 8601. */
  since?: number | Date | undefined;
  /** Order them by their last events, without progress and partial output, and not by their sending. */
  byLastEvent?: boolean | undefined;
}

/** Lists schedules by name. */
export interface ListSchedulesRequest {
  /** The most to return: 100 by default, 1000 at most. Large envelopes make a page shorter. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Asks which spaces hold facts. */
export interface ListSpacesRequest {
  /** Who asks. If the operator leaves it out, every agent's private facts are counted. */
  agent?: string | undefined;
}

/** Reads all of the caller's own steps, a page at a time. */
export interface ListStepsRequest {
  /** The envelope. */
  id: string;
  /** Whose steps. Default: the holder's. */
  agent?: string | undefined;
  /** Names the agent by one of its leases. */
  leaseToken?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. Large values make a page shorter. */
  limit?: number | undefined;
  /** Continues an earlier page. */
  cursor?: string | undefined;
}

/** Lists trees of delegations. One call looks at 200 children, or 200 roots, at most. */
export interface ListTreesRequest {
  /** Continues an earlier page. */
  cursor?: string | undefined;
  /** In place of `cursor`: list the 20 dearest roots whose trees have spent anything since the hour that holds this time. Each is ranked by all that its tree has spent, and needs no children. */
  spentSince?: number | Date | undefined;
}

/** Lists the webhooks. */
export interface ListWebhooksRequest {
}

/** The limits that a sender sets. Every stated limit applies, down the whole tree of delegations. */
export interface MandateInit {
  /** The most that may be spent, in USD. */
  maxCostUsd?: number | undefined;
  /** The most children and paid calls in the subtree. */
  maxCalls?: number | undefined;
  /** The only agents that may take the work or be paid. */
  allowedPayees?: ReadonlyArray<string> | undefined;
  /** When the mandate ends, in Unix seconds. */
  expiresAt?: number | Date | undefined;
  /** Rules whose limits must be stated: `validity_window`, `amount`, `payee`, `calls`, `depth`. */
  rules?: ReadonlyArray<string> | undefined;
  /** The deepest that delegation may go. A root's depth is 0. */
  maxDepth?: number | undefined;
  /** A child that would reserve or cost more than this, in USD, waits for approval. */
  approveOverUsd?: number | undefined;
}

/** Mirrors files. A repeat changes nothing. */
export interface MirrorRequest {
  /** Up to 1000 files, with up to 5000 facts in all. */
  files?: ReadonlyArray<MirroredFileInit> | undefined;
  /** Who mirrors them and owns their facts. Default: the bearer token's agent, else `anonymous`. */
  agent?: string | undefined;
  /** The space that mirrors them. Default: `default`. */
  space?: string | undefined;
}

/** A file as it now is. */
export interface MirroredFileInit {
  /** What the agent knows it by, with `/` between folders. Other agents are not shown it. */
  path: string;
  /** Any short text that changes when the file does. With none, the file is gone. */
  digest?: string | undefined;
  /** All of its facts. One that is already stored keeps its id and time, and takes the new `origin`. */
  facts?: ReadonlyArray<NewFactInit> | undefined;
}

/** What a model costs, in USD for a million tokens, and its limits. */
export interface ModelPriceInit {
  /** The model, exactly as requests name it. */
  model?: string | undefined;
  /** Input tokens. */
  input?: number | undefined;
  /** Output tokens. */
  output?: number | undefined;
  /** Input read from a cache. Default: as `input`. */
  cacheRead?: number | undefined;
  /** Input written to a cache. Default: 1.25 times `input`. */
  cacheWrite?: number | undefined;
  /** Input written to a long-lived cache. Default: twice `input`. */
  longCacheWrite?: number | undefined;
  /** Its context window, in tokens. */
  context?: number | undefined;
  /** The most tokens that it can write. */
  maxOutput?: number | undefined;
}

/** A fact as an agent gives it. */
export interface NewFactInit {
  /** What is so, in up to 32768 characters. */
  text: string;
  /** Who said it. */
  author?: string | undefined;
  /** The conversation or document that it is part of. Neighbours help to find one another. */
  thread?: string | undefined;
  /** When it was said, or became true. Default: now. */
  at?: number | Date | undefined;
  /** What it is the current value of. A newer fact with the same key replaces it. */
  key?: string | undefined;
  /** The id of a fact that it replaces. */
  supersedes?: string | undefined;
  /** Only the agent that stores it may read it. */
  private?: boolean | undefined;
  /** Up to 32 labels, which ignore letter case. They are searched, and can filter a recall. */
  tags?: ReadonlyArray<string> | undefined;
  /** From 0 to 1. It decides between facts that match about equally well. Default: 0.5. */
  importance?: number | undefined;
  /** Its file and place, such as `docs/deploy.md:12`. Recall and contexts cite it. */
  origin?: string | undefined;
  /** Seconds east of UTC where it was said, which decide its day. In JSON, an offset in `at` sets it. */
  utcOffsetS?: number | undefined;
}

/** A key that an agent no longer uses. */
export interface OldKeyInit {
  /** The key, in base64. */
  publicKey?: string | undefined;
  /** When its use ended, in Unix seconds. */
  retiredAt?: number | Date | undefined;
  /** Whether it may be in other hands. */
  revoked?: boolean | undefined;
}

/** An event of a shared or public envelope. */
export interface OpeningInit {
  /** The event. */
  event?: SealedEventInit | undefined;
  /** The SHA-256 of the envelope's canonical form. */
  envelopeHash?: Uint8Array | undefined;
  /** With a send: the envelope as signed. */
  envelope?: unknown | undefined;
  /** With a completion: the result's JSON text, exactly as stored. */
  result?: string | undefined;
  /** With a completion: the executor's receipt. */
  receipt?: ReceiptInit | undefined;
}

/** Pauses a schedule. */
export interface PauseScheduleRequest {
  /** The schedule. */
  name: string;
}

/** Pays for an envelope that is unpaid, or whose settlement failed. */
export interface PayRequest {
  /** The envelope. */
  id: string;
  /** As in a send. Left out, the refusal says what is asked. */
  payment?: unknown | undefined;
  /** Who pays. Default: its sender. */
  agent?: string | undefined;
}

/** Asks for a proof file. */
export interface ProveRequest {
  /** The envelope. */
  id: string;
  /** The key of the hub whose imported history has it. Default: this hub's own history. */
  hub?: string | undefined;
}

/** Takes one small step of erasing the contents of closed envelopes, and unused artifacts. */
export interface PruneRequest {
  /** Only what last moved, or was last stored, at least this many seconds ago. Required. */
  olderThanS?: number | undefined;
  /** Continues after an earlier step. */
  cursor?: string | undefined;
}

/** Where an envelope's changes are posted. */
export interface PushInit {
  /** Unique among the envelope's. Default: that of the push that has this URL, or a new one. */
  pushId?: string | undefined;
  /** It must be at an origin that the operator has allowed. */
  url: string;
  /** Sent as `X-A2A-Notification-Token`. */
  token?: string | undefined;
  /** The scheme of the `Authorization` header. Default `Bearer`. */
  scheme?: string | undefined;
  /** The rest of that header. No reply has it. */
  credentials?: string | undefined;
  /** The version of A2A in which messages are written: `1.0`, the default, or `0.3`. */
  version?: string | undefined;
}

/** Asks for part of an artifact. */
export interface ReadChunkRequest {
  /** `sha256:` and 64 hex digits. */
  ref: string;
  /** How many bytes to pass over. */
  offset?: number | undefined;
  /** Who asks: one who stored it or was sent it. The operator may leave it out. */
  agent?: string | undefined;
}

/** Asks a question of a space's facts. */
export interface RecallRequest {
  /** Plain words in any language. The first 4000 characters are read. */
  query: string;
  /** Who asks. Its private facts are searched too. */
  agent?: string | undefined;
  /** Where to look. Default: `default`. */
  space?: string | undefined;
  /** The most facts to return: 10 by default, 1000 at most. */
  limit?: number | undefined;
  /** Only facts from this time on. */
  since?: number | Date | undefined;
  /** Only facts up to this time. */
  until?: number | Date | undefined;
  /** Answer as things stood then, with facts that have since been replaced. */
  asOf?: number | Date | undefined;
  /** The most tokens that the facts' texts may have together. */
  tokenBudget?: number | undefined;
  /** False returns the best matches even if none supports an answer. Default: true. */
  abstain?: boolean | undefined;
  /** Only facts that have all of these tags. */
  tags?: ReadonlyArray<string> | undefined;
  /** Where "yesterday" is meant: a name such as `Europe/Berlin`, or an offset. Default: UTC. */
  timezone?: string | undefined;
}

/** An executor's signed statement that it did a piece of work. */
export interface ReceiptInit {
  /** The executor's folded name. */
  agent?: string | undefined;
  /** `sha256:` and the hex digest of the envelope's canonical form. */
  envelopeHash?: string | undefined;
  /** `sha256:` and the hex digest of the result's JSON text, as stored, after any salt and a colon. */
  resultHash?: string | undefined;
  /** The usage that was reported with the result. */
  usage?: UsageInit | undefined;
  /** The executor's registered key, in base64. */
  publicKey?: string | undefined;
  /** Its Ed25519 signature, in base64. */
  signature?: string | undefined;
  /** 32 lower-case hex digits that keep the result from being guessed. The signature does not cover them, and lists of receipts leave them out. */
  resultSalt?: string | undefined;
}

/** Records the value of one step of a claimed envelope. */
export interface RecordStepRequest {
  /** The envelope. */
  id: string;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** The step's name, of up to 256 characters. */
  key: string;
  /** Any JSON of up to 256 KiB. Default: null. */
  value?: unknown | undefined;
  /** Who records. Default: the holder. */
  agent?: string | undefined;
}

/** Registers a key. */
export interface RegisterRequest {
  /** The name. */
  agent: string;
  /** An Ed25519 key, in base64. */
  publicKey: string;
  /** From `CreateNonce`. */
  nonce: string;
  /** That key's proof for the purpose `register`, in base64. */
  signature: string;
  /** What it can do. If none is given, what the name had stays. */
  capabilities?: ReadonlyArray<string> | undefined;
  /** What it charges for one envelope, in USD. */
  costPerCall?: number | undefined;
  /** What it is for, in up to 1024 characters. */
  description?: string | undefined;
  /** Replace the name's key, and end its tokens. For that agent or the operator. */
  rotate?: boolean | undefined;
  /** The address at which it is paid. Empty removes it. */
  wallet?: string | undefined;
}

/** Stores facts. */
export interface RememberRequest {
  /** Up to 5000 facts. */
  facts?: ReadonlyArray<NewFactInit> | undefined;
  /** Who stores and owns them. Default: the bearer token's agent, else `anonymous`. */
  agent?: string | undefined;
  /** The body of facts that they join. Default: `default`. */
  space?: string | undefined;
  /** Makes a repeat harmless. Unique among this agent's requests. */
  requestId?: string | undefined;
}

/** Removes a limit, and forgets what was spent under it. */
export interface RemoveLimitRequest {
  /** The agent. */
  agent?: string | undefined;
  /** In place of `agent`: the limit of the whole hub. */
  hub?: boolean | undefined;
  /** Remove only these parts: `budget`, `max_in_flight` or `rate`. Default: all. */
  only?: ReadonlyArray<string> | undefined;
}

/** Unpins a peer. */
export interface RemovePeerRequest {
  /** The peer. */
  name: string;
  /** Ends the work that is open with it. Without this, any such work refuses the call. */
  force?: boolean | undefined;
}

/** Removes a provider. */
export interface RemoveProviderRequest {
  /** Its name. */
  name: string;
}

/** Removes one push. */
export interface RemovePushRequest {
  /** The envelope. */
  id: string;
  /** The push. */
  pushId: string;
  /** Who asks. Default: the envelope's sender. */
  agent?: string | undefined;
}

/** Removes a schedule. */
export interface RemoveScheduleRequest {
  /** The schedule. */
  name: string;
}

/** Removes a webhook. */
export interface RemoveWebhookRequest {
  /** Its id, or its whole URL. */
  id: string;
}

/** Asks for reputations. */
export interface ReputationRequest {
  /** Only this agent's. */
  agent?: string | undefined;
}

/** Sets money aside for something whose cost is known only afterwards. */
export interface ReserveRequest {
  /** The envelope that the caller holds. */
  id: string;
  /** The most that it can cost, in USD. */
  amountUsd?: number | undefined;
  /** Who is paid. */
  payee?: string | undefined;
  /** How many calls to count against `max_calls`. */
  calls?: number | undefined;
  /** Makes a repeat harmless. Unique among this envelope's reservations. */
  requestId?: string | undefined;
  /** Who reserves. Default: the holder. */
  agent?: string | undefined;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Seconds after which it is charged in full, unless it was settled. Default: 900. */
  ttlS?: number | undefined;
}

/** Records what the operator found on the chain. Give `transaction` or `unpaid`. */
export interface ResolvePaymentRequest {
  /** The envelope. */
  id: string;
  /** The hash of the transfer that paid for it. */
  transaction?: string | undefined;
  /** No transfer was made, so the sender may be asked again. */
  unpaid?: boolean | undefined;
}

/** Resumes a schedule. The ticks of the pause are not made up for. */
export interface ResumeScheduleRequest {
  /** The schedule. */
  name: string;
}

/** Sends failed or expired work again, as a copy that gets what is left of its budget. */
export interface RetryRequest {
  /** The envelope that failed or expired. */
  id: string;
  /** Who retries. Default: the sender. */
  agent?: string | undefined;
  /** For a child, the token of the lease on its parent. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Pays the copy's `cost_usdc`, as in a send. */
  payment?: unknown | undefined;
}

/** Shuts an agent out. */
export interface RevokeRequest {
  /** The agent. */
  agent: string;
  /** End only its tokens, and keep its key. */
  tokensOnly?: boolean | undefined;
}

/** Chooses an agent for an envelope. */
export interface RouteRequest {
  /** The envelope. */
  id: string;
  /** Who asks. Default: the sender. */
  agent?: string | undefined;
}

/** Runs a schedule now. Without `overlap`, it is refused while the last run is open. */
export interface RunScheduleRequest {
  /** The schedule. */
  name: string;
  /** Makes the call safe to repeat: a second call with it returns the same run. */
  requestId?: string | undefined;
}

/** An event, with what it takes to recompute its commitment. */
export interface SealedEventInit {
  /** Its place in the hub's history, from 1. */
  seq?: number | undefined;
  /** When it happened, in Unix seconds. */
  at?: number | undefined;
  /** The move, as the lifecycle table names it. */
  move?: string | undefined;
  /** The state after it. */
  status?: string | undefined;
  /** Who made it. */
  agent?: string | undefined;
  /** The attempt that it belongs to. */
  attempt?: number | undefined;
  /** Why, where a reason was given and is kept. */
  reason?: string | undefined;
  /** The JSON text of a result that came after its lease was lost. */
  output?: string | undefined;
  /** The hash of its reason, output and result. Empty if it had none. */
  contentHash?: Uint8Array | undefined;
  /** Its salt. */
  salt?: Uint8Array | undefined;
  /** In a proof: the link of the event before it. */
  previous?: Uint8Array | undefined;
  /** In a proof: its RFC 6962 audit path. */
  path?: ReadonlyArray<Uint8Array> | undefined;
  /** Only in an event that holds a withheld result. It then stands for all from `at` to `salt`. */
  commitment?: Uint8Array | undefined;
}

/** Looks through envelopes, newest first. One call looks at 2000 at most. */
export interface SearchRequest {
  /** An exact id, or words that must all be in the goal, task, id or names, in any letter case. */
  query?: string | undefined;
  /** Only those in this state. */
  status?: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting" | undefined;
  /** Only those addressed so. */
  to?: string | undefined;
  /** Only those from this agent. */
  sender?: string | undefined;
  /** The most to return: 100 by default, 1000 at most. */
  limit?: number | undefined;
  /** Continues an earlier call. */
  cursor?: string | undefined;
  /** Only held ones that the caller may approve. */
  approvable?: boolean | undefined;
}

/** Hands the hub one envelope. */
export interface SendRequest {
  /** The envelope. The hub signs it if it is unsigned. */
  envelope: EnvelopeInit;
  /** For a child, the token of the lease on its parent. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Pays `cost_usdc`: an x402 payload, or where the hub has no facilitator `{amount, asset}`. */
  payment?: unknown | undefined;
  /** The sender's W3C trace context, which the claim hands on. Default: the parent's. */
  traceparent?: string | undefined;
  /** Its vendors' part, of up to 512 characters. */
  tracestate?: string | undefined;
  /** Names a child among its parent's. A later send with this key returns that child. */
  childKey?: string | undefined;
  /** For work that is addressed to its own sender: claims it under this lease token, before any other worker of that name can. A `Claim` with the id and this token then returns that claim. */
  claimToken?: string | undefined;
}

/** Sets or changes the parts of a limit that it gives. What was spent or started still counts. */
export interface SetLimitRequest {
  /** The agent. It need not be registered, and may be a peer's, as `NAME@PEER`. */
  agent?: string | undefined;
  /** In place of `agent`: limit the whole hub. */
  hub?: boolean | undefined;
  /** What may be granted in one period, in USD. */
  budgetUsd?: number | undefined;
  /** `day`, `week` or `month`. A week begins on Monday. */
  period?: string | undefined;
  /** An IANA time zone, such as `Europe/Berlin`. Default: the one that was set before, or UTC. */
  timezone?: string | undefined;
  /** The most envelopes that the agent may work on at once, over all workers. 0 pauses it. */
  maxInFlight?: number | undefined;
  /** The most attempts that the agent may start in any `rate_period_s`, up to 100000. */
  rate?: number | undefined;
  /** The length of that window, in seconds. Default 60. */
  ratePeriodS?: number | undefined;
}

/** Sets or removes a model's price. */
export interface SetModelPriceRequest {
  /** The provider's name. */
  provider: string;
  /** The price. `model`, `input` and `output` are needed. */
  price?: ModelPriceInit | undefined;
  /** Remove the model's price, so that the listed one applies. Only `model` is needed. */
  remove?: boolean | undefined;
}

/** Adds a push to an envelope, or replaces the one that has its id. */
export interface SetPushRequest {
  /** The envelope. */
  id: string;
  /** The push. */
  push: PushInit;
  /** Who asks. Default: the envelope's sender. */
  agent?: string | undefined;
}

/** Charges what something cost, and returns the rest of its reservation. */
export interface SettleRequest {
  /** As `Reserve` gave it. */
  reservation: string;
  /** The true cost, in USD. More than was reserved is recorded in full, as an overrun. */
  amountUsd?: number | undefined;
  /** Who settles. Default: the agent that reserved. */
  agent?: string | undefined;
  /** In place of `amount_usd`: the cost is unknown, so the reservation expires at once. */
  estimated?: boolean | undefined;
}

/** A signature over an envelope's canonical form. */
export interface SignatureInit {
  /** `ed25519`. */
  algorithm?: string | undefined;
  /** The signature, in base64. */
  signature?: string | undefined;
  /** The key that checks it, in base64. */
  publicKey?: string | undefined;
  /** A label that the signature does not cover. Trust the key, never this. */
  signer?: string | undefined;
}

/** Asks for money before it is spent. */
export interface SpendRequest {
  /** The envelope that the caller holds. */
  id: string;
  /** How much, in USD. */
  amountUsd?: number | undefined;
  /** Who is paid. */
  payee?: string | undefined;
  /** How many calls to count against `max_calls`. */
  calls?: number | undefined;
  /** Makes a repeat harmless. Unique among this envelope's spends. */
  requestId?: string | undefined;
  /** Who spends. Default: the holder. */
  agent?: string | undefined;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
}

/** Asks for the hub's counts. */
export interface StatsRequest {
}

/** Asks what a hub offers. */
export interface StorefrontRequest {
}

/** Gives up a lease until something happens. The first of the stated conditions wakes the envelope. */
export interface SuspendRequest {
  /** The envelope. */
  id: string;
  /** The current lease's token. It may be left out on a first attempt. */
  leaseToken?: string | undefined;
  /** Any JSON of up to 256 KiB, for this agent's later claims. Default: the last that it gave. */
  state?: unknown | undefined;
  /** Wake when these children of the envelope have all ended. Up to 20000 ids. */
  children?: ReadonlyArray<string> | undefined;
  /** Wake when any one of `children` has ended. */
  any?: boolean | undefined;
  /** Wake when this question of the envelope is answered or expires. */
  questionId?: string | undefined;
  /** Wake at this time. */
  until?: number | Date | undefined;
  /** The next run starts from the top, and should get this run's model replies again. */
  replay?: boolean | undefined;
  /** All that this run used. Its cost is drawn from the budget once, even if this is refused. */
  usage?: UsageInit | undefined;
  /** Who suspends. Default: the holder. */
  agent?: string | undefined;
}

/** Tests a webhook. */
export interface TestWebhookRequest {
  /** Its id, or its whole URL. */
  id: string;
}

/** Reads an envelope and all that was delegated below it. */
export interface TreeRequest {
  /** The envelope at the top. */
  id: string;
  /** The most nodes to list: 1000 by default, 10000 at most. Sums cover the unlisted ones too. */
  limit?: number | undefined;
  /** Give each node its `timeline`. */
  timeline?: boolean | undefined;
}

/** Changes what an agent offers. What is left out stays. */
export interface UpdateAgentRequest {
  /** The agent. Default: the token's. */
  agent?: string | undefined;
  /** What it can do. */
  capabilities?: ReadonlyArray<string> | undefined;
  /** What it charges for one envelope, in USD. */
  costPerCall?: number | undefined;
  /** What it is for, in up to 1024 characters. */
  description?: string | undefined;
  /** Drop the capabilities that it has. */
  noCapabilities?: boolean | undefined;
  /** The address at which it is paid. Empty removes it. */
  wallet?: string | undefined;
}

/** Resources that work took. */
export interface UsageInit {
  /** A model's tokens. */
  tokens?: number | undefined;
  /** Processor time. */
  cpuSeconds?: number | undefined;
  /** Bytes sent out. */
  bytesOut?: number | undefined;
  /** Writes to storage. */
  storageWrites?: number | undefined;
  /** Calls to other services. */
  externalCalls?: number | undefined;
  /** In a report: what the attempt paid to models, in USD. Its tokens then have no other price. */
  costUsd?: number | undefined;
  /** In a report: the model whose prices apply to `input_tokens` and `output_tokens`. */
  model?: string | undefined;
  /** In a report: those of the tokens that the model read. */
  inputTokens?: number | undefined;
  /** In a report: those of the tokens that the model wrote. */
  outputTokens?: number | undefined;
}

/** Reports usage by agent and period. */
export interface UsageRequest {
  /** Only this agent's. */
  agent?: string | undefined;
  /** From the hour that holds this time. */
  since?: number | Date | undefined;
  /** Before this time. */
  until?: number | Date | undefined;
  /** `hour`, `day`, `month` or `total`, in UTC. Default: `day`. */
  period?: string | undefined;
}

/** Verifies the next stretch of the hub's history. */
export interface VerifyHistoryRequest {
  /** The last reply's cursor. Empty to start. */
  cursor?: string | undefined;
  /** Signed notes that the caller holds, with each of which the history must begin. */
  checkpoints?: ReadonlyArray<string> | undefined;
}

/** Checks an envelope, a reply that holds one, or a proof. Give it in one of the two forms. */
export interface VerifyRequest {
  /** The document as JSON, with whatever members it has. */
  envelope?: unknown | undefined;
  /** The envelope as a message, for callers of the stubs. */
  typedEnvelope?: EnvelopeInit | undefined;
}

/** Adds to an upload. One that is left unfinished for an hour is discarded. */
export interface WriteChunkRequest {
  /** A random name of the caller's choice, the same for every chunk. */
  uploadId: string;
  /** How many bytes came before. */
  offset?: number | undefined;
  /** The next bytes. */
  data?: Uint8Array | undefined;
  /** Whether they end the artifact. */
  last?: boolean | undefined;
  /** With the last chunk, the hash that the whole must have. */
  ref?: string | undefined;
  /** Who stores it. Default: the bearer token's agent, else `anonymous`. */
  agent?: string | undefined;
}

/** What the hub is doing, as far as the caller may see. */
export interface ActivityResponse {
  /** The hub's time, in Unix seconds. */
  at: number;
  /** The agents that have open work, and `*`. Those with the most come first. */
  agents: Array<AgentActivity>;
  /** The sums over all of them, listed or not, and the greatest age among the listed. */
  total: AgentActivity;
  /** The latest refusals of the process that answers, newest first. A restart forgets them. */
  refusals: Array<RefusalNote>;
  /** Each peer's outbox. For the operator, and in the local profile for any caller with no token. */
  outboxes: Array<OutboxActivity>;
}

/** The peer is pinned. */
export interface AddPeerResponse {
  /** The peer. */
  peer: Peer;
}

/** The provider is added. */
export interface AddProviderResponse {
  /** The provider. */
  provider: Provider;
}

/** The schedule is stored. */
export interface AddScheduleResponse {
  /** As it stands. */
  schedule: Schedule;
  /** Whether there was one of that name. */
  replaced: boolean;
}

/** The webhook is stored. */
export interface AddWebhookResponse {
  /** As it stands. */
  webhook: Webhook;
  /** The Standard Webhooks secret that signs its messages. Only the call that made it is told. */
  secret?: string;
}

/** A registered agent. */
export interface Agent {
  /** Its folded name. */
  name: string;
  /** Its current key, in base64. Empty if it has only tokens, or is revoked. */
  publicKey: string;
  /** What it can do. */
  capabilities: Array<string>;
  /** What it charges for one envelope, in USD. */
  costPerCall: number;
  /** What it is for, in up to 1024 characters. */
  description: string;
  /** Whether it is shut out until the operator registers it again. */
  revoked: boolean;
  /** Its earlier keys, which still verify what they signed. */
  oldKeys: Array<OldKey>;
  /** When it last acted, to the minute, in Unix seconds. */
  lastSeen?: number;
  /** The address at which it is paid. Empty if it has none. */
  wallet: string;
}

/** One agent's open work. */
export interface AgentActivity {
  /** Its name, or `*` for work that is open to any agent. */
  agent: string;
  /** How many envelopes are queued for it, with those that are backing off. */
  queued: number;
  /** Seconds since the oldest that it could claim was sent. 0 if there is none. */
  oldestAgeS: number;
  /** How many it has claimed and not yet ended. */
  inFlight: number;
  /** How many for it await approval. */
  held: number;
  /** How many it has suspended. */
  waiting: number;
  /** How many of the queued wait for each reason, named as in `WaitReason`. */
  waitReasons: Record<string, number>;
}

/** Whether the history agrees with what one anchor holds. */
export interface AnchorVerdict {
  /** The anchor. */
  name: string;
  /** Whether it was read, and agrees. */
  ok: boolean;
  /** What was found. */
  reason: string;
  /** Where the latest checkpoint was published: a CID, an event's id or a transaction's id. */
  reference: string;
  /** How many events the largest checkpoint that it gave back covers. */
  size: number;
}

/** The answer is on disk. */
export interface AnswerResponse {
  /** The question, with its answer. */
  question: Question;
}

/** The envelope is approved. */
export interface ApproveResponse {
  /** Its state. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** The question is on disk. */
export interface AskResponse {
  /** Its id. */
  questionId: string;
  /** The question as it stands, with any answer that it has by now. */
  question: Question;
}

/** The money of one envelope and all below it, in USD. */
export interface Budget {
  /** Its own `max_cost_usd`, if it states one. */
  limitUsd?: number;
  /** What has been spent. */
  spentUsd: number;
  /** What is set aside for prices, reservations and children's limits, and not yet spent. */
  reservedUsd: number;
  /** What it may still be granted. Absent if nothing above it sets a limit either. */
  remainingUsd?: number;
  /** The children and paid calls so far. */
  calls: number;
  /** What an approval would grant. Present only while the envelope is held. */
  approvalUsd?: number;
}

/** The envelope is withdrawn. */
export interface CancelResponse {
  /** The envelope's state: cancelled, or done if only what was below it was cancelled, or claimed while its peer is asked. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** An envelope that was delegated. */
export interface Child {
  /** Its id. */
  id: string;
  /** To whom it is addressed. */
  to: string;
  /** Its state. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** Its `child_key`. */
  key?: string;
  /** Its result, if it is done and its parent is resumable. */
  result?: Json;
  /** Why it closed without a result. */
  reason?: string;
  /** It is done, but its result awaits payment, so it has not ended. */
  withheld?: boolean;
  /** Its result or reason did not fit in this reply. `Get` gives it. */
  truncated?: boolean;
}

/** A claim, or nothing at all if there is no work. */
export interface ClaimResponse {
  /** The claimed envelope. */
  envelope: Envelope;
  /** What to read. */
  context: Context;
  /** The lease. */
  lease: Lease;
  /** What may be spent. */
  budget: Budget;
  /** The limits that apply: the envelope's own, with those that it inherits. */
  mandate?: Mandate;
  /** The first 1000 children that earlier attempts sent. */
  children: Array<Child>;
  /** Whether it has more children than that. `List` with `parent_id` gives them all. */
  moreChildren: boolean;
  /** How to call models under this lease. Absent while the hub has no provider. */
  llm?: Llm;
  /** The sender's W3C trace context, if it gave one. No signature covers it. */
  traceparent?: string;
  /** Its vendors' part. */
  tracestate?: string;
  /** What this agent last gave to `Suspend`. */
  state?: Json;
  /** The question that this agent last suspended on, with any answer. */
  question?: Question;
  /** Set if an earlier attempt suspended, asked, or recorded a step or a keyed child. */
  resumed?: boolean;
}

/** The result is on disk. */
export interface CompleteResponse {
  /** The envelope's state: done. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** The ids of the facts that came with the result, in order. */
  factIds: Array<string>;
}

/** The names of a hub's replaceable parts. */
export interface Components {
  /** The Signer. */
  signer: string;
  /** The MandateEvaluator. */
  mandate: string;
  /** The Meter. */
  meter: string;
  /** The MemoryTier. */
  memory: string;
  /** The Anchor. */
  anchor: string;
  /** Those that came from plugins. */
  plugins: Array<string>;
}

/** Two checkpoints by one hub, of which the second was refused. */
export interface Conflict {
  /** `fork` or `rollback`. */
  kind: string;
  /** When, in Unix seconds. */
  at: number;
  /** The one that was held. */
  held: string;
  /** The one that was offered. */
  offered: string;
  /** The proof that came with it. */
  consistency: Array<Uint8Array>;
}

/** What the receiver should read, within the envelope's token budget. */
export interface Context {
  /** Goal and task, then whatever else fitted. */
  text: string;
  /** A conservative count of the text's tokens, never above `budget`. */
  tokens: number;
  /** The envelope's `token_budget`. */
  budget: number;
  /** What the text holds, in order: `goal`, `task` and so on. */
  sources: Array<string>;
  /** What was left out. */
  dropped: Array<Dropped>;
}

/** What awaits the caller. */
export interface CountDecisionsResponse {
  /** The open questions that it may answer. */
  questions: number;
  /** The held envelopes that it may approve. */
  approvals: number;
  /** Whether there may be more approvals. For an agent, only the newest 2000 held are looked at. */
  more: boolean;
}

/** A nonce. */
export interface CreateNonceResponse {
  /** To be signed as it is. */
  nonce: string;
  /** The hub's key, which the proof covers too. */
  hubKey: string;
  /** When the nonce lapses, in Unix seconds. */
  expiresAt: number;
}

/** A token. The hub keeps only its hash. */
export interface CreateTokenResponse {
  /** For `Authorization: Bearer`. */
  token: string;
  /** When it lapses, in Unix seconds. */
  expiresAt?: number;
}

/** The agent will not be offered the envelope again. */
export interface DeclineResponse {
  /** The envelope's state: declined, or queued for the others if it was sent to `*`. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** One thing that was left out of a context. */
export interface Dropped {
  /** What it was. */
  source: string;
  /** Why it was left out. */
  reason: string;
}

/** One step of embedding is on disk. */
export interface EmbedFactsResponse {
  /** How many facts got a vector. */
  embedded: number;
  /** Continues after this step. */
  cursor: string;
  /** Whether facts remain to be checked. */
  more: boolean;
}

/** The output is on disk. */
export interface EmitResponse {
  /** Whether the key had been used before. */
  repeat: boolean;
}

/** One piece of work, signed. The signature covers every member but `signature` and those that the hub owns. */
export interface Envelope {
  /** Why the work is wanted. */
  goal: string;
  /** What to do. */
  task: string;
  /** The agent that should do it. Default `*`: any one agent that is able. */
  to?: string;
  /** The agent that asks. Default `anonymous`. */
  sender?: string;
  /** An agent needs one of these to take a `*` envelope. An addressee needs none. */
  capability: Array<string>;
  /** The most tokens of context that the receiver is handed. Default 2000, or what goal and task need if that is more and the hub signs. It then adds 2000 to a goal and task of over 200 tokens if facts or artifacts are asked for. */
  tokenBudget?: number;
  /** What to recall into the context. */
  contextQuery: string;
  /** Artifacts to put into the context, each `sha256:` and 64 hex digits. */
  coldRefs: Array<string>;
  /** Seconds after `created_at`, or a later `not_before`, at which delivery stops. Default 3600. */
  ttlS?: number;
  /** Whether it may leave the hub. Default private. */
  visibility?: "private" | "shared" | "public";
  /** Unique in a hub, up to 128 characters. Default: the time and 64 random bits, in hex. */
  id?: string;
  /** Unix seconds. Default: now. */
  createdAt?: number;
  /** Limits on what may be spent and who may be paid. */
  mandate?: Mandate;
  /** The most that the sender will pay. */
  priceUsdc?: number;
  /** The exact charge, which must be authorised before the work is claimed. */
  costUsdc?: number;
  /** The envelope whose holder delegates this one. */
  parentId?: string;
  /** Any JSON, for programs to read. Integers must be below 2^53. */
  input?: Json;
  /** How many claims may fail or lapse before the envelope fails. 3 if unset. */
  maxAttempts?: number;
  /** The space that `context_query` recalls from. `default` if unset. */
  contextSpace?: string;
  /** From -100 to 100. Higher is claimed first, then older. If unset, the parent's, or 0. */
  priority?: number;
  /** Unix seconds. Until then nobody can claim it, and `ttl_s` counts from then. */
  notBefore?: number;
  /** Envelopes with the same sender, addressee and key run one at a time, in the order sent. */
  orderKey?: string;
  /** Made by the sender, or else by the hub. */
  signature?: Signature;
  /** Where it stands in the lifecycle. */
  status?: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** The router's decision. */
  routing?: Json;
  /** What the work produced, once it is done. */
  result?: Json;
  /** The agent that holds the claim, or held it when the envelope closed. */
  claimedBy?: string;
  /** When that claim was made, in Unix seconds. */
  claimedAt?: number;
  /** The agent that the router chose for a `*` envelope. */
  assignedTo?: string;
  /** In a reply, the members that were added after this field, so that any client can verify them. */
  otherMembers?: Json;
}

/** One thing that happened to an envelope. */
export interface EnvelopeEvent {
  /** Resumes the stream after this event. */
  cursor: string;
  /** Its place in the hub's history. */
  seq: number;
  /** When it happened, in Unix seconds. */
  at: number;
  /** The envelope. */
  id: string;
  /** That envelope's parent. */
  parentId?: string;
  /** A move of the lifecycle, or `progress`, `output`, `step`, `ask`, `answer`, `spend` and so on. */
  move: string;
  /** The envelope's state after it. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** Who made it. Empty for the hub's own moves. */
  agent: string;
  /** The attempt that it belongs to. 0 before the first claim. */
  attempt: number;
  /** Why, or in words what: a step's key, a question's text, the amount spent. */
  reason: string;
  /** Partial output, or a result that came after its lease was lost. */
  output?: Json;
  /** It has an output, which is shown once the envelope's payment has settled. */
  withheld?: boolean;
  /** What the holder reported. */
  progress?: Json;
  /** The question that it is about, as that stands now. */
  question?: Question;
}

/** One move in an envelope's life. */
export interface Event {
  /** Its place in the hub's history. */
  seq: number;
  /** When it happened, in Unix seconds. */
  at: number;
  /** The move, as the lifecycle table names it. */
  move: string;
  /** The state after it. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** Who made it: an agent, or `*operator`, which is no agent's name. Empty for the hub's own moves. */
  agent: string;
  /** The attempt that it belongs to. 0 before the first claim. */
  attempt: number;
  /** Why, where a reason was given. */
  reason: string;
  /** A result that came after its lease was lost. */
  output?: Json;
}

/** One receipt or one breach. */
export interface Evidence {
  /** Whose it is. */
  agent: string;
  /** When the hub recorded it, in Unix seconds. */
  at: number;
  /** The receipt, if it is one. */
  receipt?: Receipt;
  /** The rule that was broken, if it is a breach. */
  breach?: string;
}

/** A signed answer. */
export interface ExchangeResponse {
  /** A `ParcelAnswer`, serialised. */
  answer: Uint8Array;
  /** Over both hubs' keys and the hashes of the parcel and the answer, in base64. */
  signature: string;
}

/** A page of a history. */
export interface ExportHistoryResponse {
  /** One line of the export. */
  page: HistoryPage;
  /** Whether another follows. */
  more: boolean;
}

/** A stored fact. */
export interface Fact {
  /** Its id. */
  id: string;
  /** What is so. */
  text: string;
  /** How well it answers a recall. Scores compare only within one recall, and can be negative. */
  score?: number;
  /** Who said it. */
  author?: string;
  /** The conversation or document that it is part of. */
  thread?: string;
  /** When it was said, or became true, in Unix seconds. */
  at: number;
  /** What it is the value of. */
  key?: string;
  /** The fact that it names as replaced. */
  supersedes?: string;
  /** The fact that has replaced it. */
  replacedBy?: string;
  /** Whether only its owner may read it. */
  private: boolean;
  /** The space that holds it. */
  space: string;
  /** The agent that stored it. */
  owner: string;
  /** The envelope whose completion stored it. */
  source?: string;
  /** In a recall, what its text takes of a token budget. */
  tokens?: number;
  /** Its labels, in lower case. */
  tags: Array<string>;
  /** From 0 to 1, if it was given. */
  importance?: number;
  /** Its file and place. */
  origin?: string;
  /** Seconds east of UTC where it was said, if that was given. */
  utcOffsetS?: number;
}

/** The attempt is over. */
export interface FailResponse {
  /** The envelope's state: queued if it will be tried again. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** When it can be claimed again, in Unix seconds, if it is backing off. */
  retryAt?: number;
}

/** The facts are gone, and what they alone replaced is current again. */
export interface ForgetResponse {
  /** How many were erased by `origin` or `tag`: up to 500 in one call. */
  forgotten?: number;
  /** Whether others still match, for which the call is to be made again. */
  more?: boolean;
}

/** The latest checkpoint. */
export interface GetCheckpointResponse {
  /** A C2SP signed note. */
  checkpoint: string;
  /** How many events it covers. */
  size: number;
  /** The RFC 6962 proof that it extends the history of `since` events. Empty if `since` is 0, or is not below `size`. */
  consistency: Array<Uint8Array>;
  /** The hub's key, as other readers of signed notes take it. */
  verifierKey: string;
}

/** A context. */
export interface GetContextResponse {
  /** As it would be packed now. A hub keeps no copy of what a claim handed over. */
  context: Context;
}

/** One fact. */
export interface GetFactResponse {
  /** The fact. */
  fact: Fact;
}

/** One question. */
export interface GetQuestionResponse {
  /** The question, with any answer. */
  question: Question;
}

/** An envelope and what has happened to it. */
export interface GetResponse {
  /** The envelope, with its state and any result. */
  envelope: Envelope;
  /** Whether the stored envelope verifies now. */
  signatureOk: boolean;
  /** Its events, oldest first, without progress and partial output. `ListEvents` gives them all. */
  history: Array<Event>;
  /** Why it closed without a result. For a failure, every attempt's reason. */
  reason: string;
  /** How many times it has been claimed. */
  attempts: number;
  /** What its holder last reported. */
  progress?: Json;
  /** Its money, with all below it. */
  budget: Budget;
  /** Its executor's receipt. */
  receipt?: Receipt;
  /** Refs of the artifacts that came back with its result. */
  artifacts: Array<string>;
  /** How its `cost_usdc` is paid. */
  payment?: Payment;
  /** Whether its contents were erased. Its goal and task then read `(pruned)`. */
  pruned: boolean;
  /** The result's JSON text as its receipt hashes it, only where the hub would spell it otherwise. */
  resultText?: string;
  /** What model calls cost, with all below it, by model and dearest first. */
  modelUsage: Array<ModelUsage>;
  /** With `return_on`, the oldest open questions at or below it. */
  questions: Array<Question>;
  /** What it waits for, while it is waiting. */
  suspension?: Suspension;
  /** Why nobody works on it, while it is queued. */
  waitReason?: WaitReason;
  /** The priority in force, its own or an inherited one, unless that is 0. */
  priority?: number;
}

/** One step, if it was recorded. */
export interface GetStepResponse {
  /** Whether it was. */
  found: boolean;
  /** Its value. */
  value?: Json;
}

/** One envelope in brief. */
export interface GetSummaryResponse {
  /** The envelope. */
  summary: Summary;
  /** Those of `decline` (an approval), `approve`, `cancel` and `retry` that the caller can use now. */
  actions: Array<string>;
  /** Whether its state, its payment or the money below it may still change. */
  active: boolean;
  /** Whether its events hold partial output. */
  hasOutput: boolean;
}

/** How the hub is. */
export interface HealthResponse {
  /** The release of the hub's software. */
  version: string;
  /** The key with which the hub signs, in base64. */
  publicKey: string;
  /** What needs the operator's attention. */
  problems: Array<string>;
  /** What fills each of the five interfaces. */
  components: Components;
  /** `local`, `managed` or `public`. */
  profile: string;
}

/** The lease is renewed. */
export interface HeartbeatResponse {
  /** The lease, with its new end. */
  lease: Lease;
  /** Set while the holder has no place, and so should not go on. */
  idle?: boolean;
}

/** What is held of one hub's history. */
export interface HeldHistory {
  /** Its key, in base64. */
  hub: string;
  /** The latest checkpoint held. */
  checkpoint: string;
  /** How many events that covers. */
  size: number;
  /** How many events have been imported, and can be queried and exported. */
  imported: number;
  /** Its checkpoints that were refused, oldest first. */
  conflicts: Array<Conflict>;
}

/** One event of an export. */
export interface HistoryEntry {
  /** Its place in the hub's history, from 1. */
  seq: number;
  /** Its salted commitment. */
  commitment: Uint8Array;
  /** The hash chain up to it, which is also its leaf hash in the tree. */
  link: Uint8Array;
  /** What it commits to. Absent if that is private or erased. */
  opening?: Opening;
}

/** One line of an export. */
export interface HistoryPage {
  /** `soma/1 history`. */
  format: string;
  /** The signed note of the whole export. */
  checkpoint: string;
  /** Events that follow one another. */
  entries: Array<HistoryEntry>;
  /** The proof that the checkpoint extends the history up to this page's end. */
  consistency: Array<Uint8Array>;
  /** The key of the hub that wrote the page, in base64. */
  publicKey: string;
  /** Its signature on all other members, in base64. */
  signature: string;
}

/** The caller. A stranger is neither the operator nor an agent. */
export interface IdentifyResponse {
  /** Whether it is the operator. */
  operator: boolean;
  /** The agent that its token names. */
  agent: string;
}

/** What an import did. */
export interface ImportAgentsResponse {
  /** The names that were added or changed. */
  imported: Array<string>;
  /** Each name that was left alone because its key differs from the registered one. */
  conflicts: Array<string>;
}

/** The page is stored. */
export interface ImportHistoryResponse {
  /** The key of the hub whose history it is. */
  hub: string;
  /** How many of its events are stored. */
  events: number;
}

/** One envelope that an agent could claim. */
export interface InboxItem {
  /** The envelope. */
  envelope: Envelope;
  /** Whether the stored envelope verifies now. */
  signatureOk: boolean;
  /** What a claim would hand over. */
  context: Context;
  /** Resumes the inbox after this item. */
  cursor: string;
}

/** One page of receipts or breaches. Unlike an export, it is not signed. */
export interface LatestEvidenceResponse {
  /** Newest first. */
  entries: Array<LinkedEvidence>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** The right to work on an envelope, for a time. */
export interface Lease {
  /** Proves the claim in what the holder does next. */
  token: string;
  /** When the claim lapses unless renewed, in Unix seconds. */
  expiresAt: number;
  /** Which claim of the envelope this is, from 1. */
  attempt: number;
}

/** What the operator allows one agent, or the whole hub. */
export interface Limit {
  /** The agent's folded name. Empty for the hub's limit. */
  agent: string;
  /** Whether this is the limit of the whole hub. */
  hub: boolean;
  /** Its standing budget. */
  budget?: StandingBudget;
  /** The most envelopes that the agent may work on at once. */
  maxInFlight?: number;
  /** How many it works on now, apart from idle ones. Set with `max_in_flight` or `rate`. */
  inFlight?: number;
  /** The most attempts that it may start in any `rate_period_s`. */
  rate?: number;
  /** The length of that window, in seconds. */
  ratePeriodS?: number;
}

/** A receipt or a breach, with the work that it is for. */
export interface LinkedEvidence {
  /** The receipt or breach. */
  evidence: Evidence;
  /** A receipt's envelope, if the caller may read that. */
  envelopeId: string;
}

/** One page of agents. */
export interface ListAgentsResponse {
  /** The agents. */
  agents: Array<Agent>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** One page of ended children. */
export interface ListChildEndsResponse {
  /** The children, in the order in which they ended, each with its result or its reason. */
  children: Array<Child>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
  /** The parent's state. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** One page of events. */
export interface ListEventsResponse {
  /** The events, oldest first. */
  events: Array<EnvelopeEvent>;
  /** Continues after this page. */
  cursor: string;
  /** Whether more events wait behind this page. */
  more: boolean;
  /** Whether this is the last page: the envelope has ended, and with `tree`, so has all below it. */
  ended: boolean;
}

/** One page of evidence. The hub signs all of it, so a page cannot be cut or left out unnoticed. */
export interface ListEvidenceResponse {
  /** The request's `agent`. */
  agent: string;
  /** The request's `cursor`. */
  after: string;
  /** The receipts and breaches. */
  entries: Array<Evidence>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
  /** The hub's key, in base64. */
  publicKey: string;
  /** Its Ed25519 signature, in base64. */
  signature: string;
}

/** One page of facts. */
export interface ListFactsResponse {
  /** Shared facts in the order stored, then private ones. */
  facts: Array<Fact>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** What is held of other hubs' histories. */
export interface ListHistoriesResponse {
  /** By key. */
  hubs: Array<HeldHistory>;
}

/** One page of an inbox. */
export interface ListInboxResponse {
  /** Whose inbox. */
  agent: string;
  /** The items, in the order in which they became claimable. */
  items: Array<InboxItem>;
  /** Resumes the inbox after this page. */
  cursor: string;
  /** Whether more items wait behind this page. */
  more: boolean;
}

/** Every limit, with what is used and left. */
export interface ListLimitsResponse {
  /** The hub's comes first, and then the agents' by name. */
  limits: Array<Limit>;
}

/** One page of mirrored files. */
export interface ListMirroredResponse {
  /** Each file's digest, by its path. It is empty if one of the file's facts has been forgotten. */
  digests: Record<string, string>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** A page of model calls. */
export interface ListModelCallsResponse {
  /** The calls. */
  calls: Array<ModelCall>;
  /** Where this page ends. */
  cursor: string;
  /** Whether more follow. */
  more: boolean;
}

/** One page of payments. */
export interface ListPaymentsResponse {
  /** The payments of the envelopes that the caller may read. */
  payments: Array<Payment>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** All the peers. */
export interface ListPeersResponse {
  /** By name. */
  peers: Array<Peer>;
}

/** The providers. */
export interface ListProvidersResponse {
  /** By name. */
  providers: Array<Provider>;
}

/** All of an envelope's pushes. */
export interface ListPushesResponse {
  /** At most 16, in the order of their ids. */
  pushes: Array<Push>;
}

/** One page of open questions. */
export interface ListQuestionsResponse {
  /** The questions, oldest first. */
  questions: Array<Question>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** One page of envelopes. */
export interface ListResponse {
  /** The envelopes, newest first. */
  envelopes: Array<Envelope>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
  /** For each held envelope of this page, by id, what an approval would grant, in USD. */
  approvalUsd: Record<string, number>;
}

/** One page of schedules. */
export interface ListSchedulesResponse {
  /** The schedules. */
  schedules: Array<Schedule>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** The spaces that hold facts. */
export interface ListSpacesResponse {
  /** By name. */
  spaces: Array<Space>;
}

/** One page of steps. */
export interface ListStepsResponse {
  /** The steps, in the order in which they were recorded. */
  steps: Array<Step>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. */
  more: boolean;
}

/** One page of trees. */
export interface ListTreesResponse {
  /** Each tree's top, the latest to grow first. A tree may be on several pages. */
  trees: Array<Summary>;
  /** Continues after this page. */
  cursor: string;
  /** Whether there are more. With `spent_since`: whether it stopped at 200 before it had found 20. */
  more: boolean;
}

/** Every webhook. */
export interface ListWebhooksResponse {
  /** By id. */
  webhooks: Array<Webhook>;
}

/** How the holder of a lease calls models. */
export interface Llm {
  /** Goes where an SDK puts any API key. It is good only for model calls under this lease token. */
  key: string;
  /** By provider, each as its API's SDK takes it. Empty from a hub that serves no HTTP. */
  baseUrls: Record<string, string>;
  /** By provider, which API it speaks and how that API's SDKs are set up. */
  apis: Record<string, LlmApi>;
  /** Variables that may hold a provider's real key, which a command should not inherit. */
  unsetEnv: Array<string>;
}

/** An API, and the variables that its SDKs read. */
export interface LlmApi {
  /** `openai` or `anthropic`. */
  name: string;
  /** The variable for the base URL. */
  baseUrlEnv: string;
  /** The variable for the key. */
  keyEnv: string;
}

/** The limits that a sender sets. Every stated limit applies, down the whole tree of delegations. */
export interface Mandate {
  /** The most that may be spent, in USD. */
  maxCostUsd?: number;
  /** The most children and paid calls in the subtree. */
  maxCalls?: number;
  /** The only agents that may take the work or be paid. */
  allowedPayees: Array<string>;
  /** When the mandate ends, in Unix seconds. */
  expiresAt?: number;
  /** Rules whose limits must be stated: `validity_window`, `amount`, `payee`, `calls`, `depth`. */
  rules: Array<string>;
  /** The deepest that delegation may go. A root's depth is 0. */
  maxDepth?: number;
  /** A child that would reserve or cost more than this, in USD, waits for approval. */
  approveOverUsd?: number;
  /** In a reply, the members that were added after this field, so that any client can verify them. */
  otherMembers?: Json;
}

/** Usage with its price, by who counted it. */
export interface Metered {
  /** What workers reported. Its cost is drawn from the budget. */
  reported: Usage;
  /** What that cost, in USD. */
  reportedUsd: number;
  /** What the hub measured of its own work. Its cost is never drawn from a budget. */
  measured: Usage;
  /** What that would cost, in USD. */
  measuredUsd: number;
  /** What the gateway's calls used, by model, dearest first. Its cost is drawn from the budget. */
  model: Array<ModelUsage>;
  /** What that cost, in USD. */
  modelUsd: number;
}

/** The files are mirrored, each one whole. */
export interface MirrorResponse {
  /** How many, from the first. A call stops early once it has erased 500 facts; send the rest again. */
  files: number;
  /** How many facts were stored. */
  added: number;
  /** How many were erased. */
  removed: number;
}

/** One call through the gateway. Its prompt and reply are not part of it. */
export interface ModelCall {
  /** The attempt that made it. */
  attempt: number;
  /** The agent that made it. */
  agent: string;
  /** The provider's name. */
  provider: string;
  /** The model that it asked for. */
  model: string;
  /** When its cost was reserved, in Unix seconds. */
  startedAt: number;
  /** The time from then until it was settled. */
  durationS: number;
  /** The provider's HTTP status, or 0 if none was seen. */
  httpStatus: number;
  /** All the tokens that it read, cached ones included. */
  inputTokens: number;
  /** All the tokens that it wrote, reasoning included. */
  outputTokens: number;
  /** Of the input, those read from a cache. */
  cacheReadTokens: number;
  /** Of the input, those written to a cache. */
  cacheWriteTokens: number;
  /** Of the output, those spent on reasoning. */
  reasoningTokens: number;
  /** What was charged, in USD. Any part above `reserved_usd` is the hub's overrun. */
  costUsd: number;
  /** Its worst case, in USD. */
  reservedUsd: number;
  /** Whether the charge is a bound, because the provider's own usage never came. */
  estimated: boolean;
  /** Whether it got the recorded reply of an interrupted run, and so used no tokens or money. */
  replayed: boolean;
}

/** What a model costs, in USD for a million tokens, and its limits. */
export interface ModelPrice {
  /** The model, exactly as requests name it. */
  model: string;
  /** Input tokens. */
  input?: number;
  /** Output tokens. */
  output?: number;
  /** Input read from a cache. Default: as `input`. */
  cacheRead?: number;
  /** Input written to a cache. Default: 1.25 times `input`. */
  cacheWrite?: number;
  /** Input written to a long-lived cache. Default: twice `input`. */
  longCacheWrite?: number;
  /** Its context window, in tokens. */
  context?: number;
  /** The most tokens that it can write. */
  maxOutput?: number;
}

/** The sums of the gateway's calls to one model. */
export interface ModelUsage {
  /** The provider's name. */
  provider: string;
  /** The model. Beyond 64 models in one tree, the rest are summed as `(other)`. */
  model: string;
  /** How many calls were settled. */
  calls: number;
  /** All the tokens that they read, cached ones included. */
  inputTokens: number;
  /** All the tokens that they wrote, reasoning included. */
  outputTokens: number;
  /** Of the input, those read from a cache. */
  cacheReadTokens: number;
  /** Of the input, those written to a cache. */
  cacheWriteTokens: number;
  /** Of the output, those spent on reasoning. */
  reasoningTokens: number;
  /** What was charged, in USD. */
  costUsd: number;
  /** The part of that which is a bound, because the provider's own usage never came. */
  estimatedUsd: number;
}

/** One agent on offer. */
export interface Offer {
  /** The agent. */
  agent: Agent;
  /** Its reputation. */
  standing: Standing;
}

/** A key that an agent no longer uses. */
export interface OldKey {
  /** The key, in base64. */
  publicKey: string;
  /** When its use ended, in Unix seconds. */
  retiredAt: number;
  /** Whether it may be in other hands. */
  revoked: boolean;
}

/** An event of a shared or public envelope. */
export interface Opening {
  /** The event. */
  event: SealedEvent;
  /** The SHA-256 of the envelope's canonical form. */
  envelopeHash: Uint8Array;
  /** With a send: the envelope as signed. */
  envelope?: Json;
  /** With a completion: the result's JSON text, exactly as stored. */
  result?: string;
  /** With a completion: the executor's receipt. */
  receipt?: Receipt;
}

/** What waits for one peer. */
export interface OutboxActivity {
  /** The peer's name. */
  peer: string;
  /** How many messages wait. */
  depth: number;
  /** How long the oldest of them has waited, in seconds. */
  lagS: number;
}

/** The schedule is paused. */
export interface PauseScheduleResponse {
  /** As it stands. */
  schedule: Schedule;
}

/** Nothing more is asked for the envelope. */
export interface PayResponse {
  /** The payment. */
  payment: Payment;
}

/** How an envelope's `cost_usdc` is paid. It never holds the authorisation itself. */
export interface Payment {
  /** The envelope. */
  id: string;
  /** `unpaid`, `declared`, `authorized`, `pending`, `settled`, `failed` or `void`. */
  state: string;
  /** The charge. */
  amountUsdc: number;
  /** The token's address, or `USDC` for a declared payment. */
  asset: string;
  /** The chain, such as `eip155:8453`. */
  network: string;
  /** The wallet that pays. */
  payer: string;
  /** The wallet that is paid. */
  payTo: string;
  /** The settlement's hash. Empty in a settled payment if the reply that held it was lost. */
  transaction: string;
  /** Why it failed, or is still pending. */
  reason: string;
  /** Whether the work is done and its result is kept back until this is settled. */
  withheld: boolean;
  /** When its state last changed, in Unix seconds. */
  updatedAt: number;
}

/** Another hub, as this one knows it. */
export interface Peer {
  /** What follows the `@` in its agents' names, on this hub. */
  name: string;
  /** Its gRPC port: `grpcs://HOST:PORT`, or on loopback `grpc://HOST:PORT`. */
  address: string;
  /** Its pinned key, in base64. */
  publicKey: string;
  /** The agents of this hub that it may address. Empty for all of them. */
  agents: Array<string>;
  /** The spaces from which its envelopes may recall. */
  spaces: Array<string>;
  /** How many messages wait for it. */
  outbox: number;
  /** How long the oldest of them has waited, in seconds. */
  lagS: number;
  /** When it last answered with proof of its key, in Unix seconds. */
  reachedAt?: number;
  /** How many events the checkpoint that is held of it covers. */
  checkpointSize: number;
  /** Why it cannot be reached, why messages are stuck, and whether its history has forked. */
  problems: Array<string>;
}

/** A proof file. */
export interface Proof {
  /** `soma/1 proof`. */
  format: string;
  /** The signed note that the events' paths lead to. */
  checkpoint: string;
  /** The SHA-256 of the envelope's canonical form. */
  envelopeHash: Uint8Array;
  /** The envelope as signed, unless it has been erased. */
  envelope?: Json;
  /** The result's JSON text, exactly as stored. */
  result?: string;
  /** The executor's receipt. */
  receipt?: Receipt;
  /** All of the envelope's events up to the checkpoint, in order. */
  events: Array<SealedEvent>;
  /** The key of the hub that wrote the file, in base64. */
  publicKey: string;
  /** Its signature on all other members, in base64. */
  signature: string;
}

/** A proof file. */
export interface ProveResponse {
  /** Its members. */
  proof: Proof;
}

/** A service that runs models. */
export interface Provider {
  /** Its name, which is the payee of its calls. */
  name: string;
  /** The API that it speaks: `openai` or `anthropic`. */
  api: string;
  /** Its address, as that API's SDK takes it. */
  baseUrl: string;
  /** The variable of the hub's environment that holds its key. Empty if it takes none. */
  keyEnv: string;
  /** Whether that variable is set in the process that answered. */
  keySet: boolean;
  /** Whether its replies are never recorded for an interrupted run to replay. */
  noReplay: boolean;
  /** The provider's ids, such as those of files, that every agent may use. `*` stands for all. */
  sharedIds: Array<string>;
  /** The operator's own prices, by model. */
  prices: Array<ModelPrice>;
  /** In a list: how its calls ended, if it had any in this hour or the 23 before. */
  recent?: RecentCalls;
}

/** What one step erased. */
export interface PruneResponse {
  /** How many envelopes lost their contents. */
  envelopes: number;
  /** How many artifacts went. */
  artifacts: number;
  /** How many envelopes that were sent as long ago were left whole. */
  spared: number;
  /** Continues after this step. */
  cursor: string;
  /** Whether there are more steps. */
  more: boolean;
}

/** Where an envelope's changes are posted. */
export interface Push {
  /** Unique among the envelope's. Default: that of the push that has this URL, or a new one. */
  pushId: string;
  /** It must be at an origin that the operator has allowed. */
  url: string;
  /** Sent as `X-A2A-Notification-Token`. */
  token: string;
  /** The scheme of the `Authorization` header. Default `Bearer`. */
  scheme: string;
  /** The rest of that header. No reply has it. */
  credentials: string;
  /** The version of A2A in which messages are written: `1.0`, the default, or `0.3`. */
  version: string;
}

/** What the holder of an envelope has asked. */
export interface Question {
  /** Its id. */
  questionId: string;
  /** The envelope whose holder asks. For a question from a peer, the envelope that was sent there. */
  envelopeId: string;
  /** The agent that asks. */
  asker: string;
  /** The agent that should answer, or `*operator`. */
  to: string;
  /** The text. */
  question: string;
  /** The only answers that are accepted. Empty accepts any JSON. */
  options: Array<string>;
  /** `open`, `answered`, `expired`, or `withdrawn` if its envelope closed first. */
  status: string;
  /** When it was asked, in Unix seconds. */
  askedAt: number;
  /** When it stops taking an answer, in Unix seconds. */
  expiresAt?: number;
  /** The answer that stands. */
  answer?: Json;
  /** Who gave it: an agent, or `*operator`. */
  answeredBy?: string;
  /** The place of its `ask` event in the hub's history. */
  seq: number;
  /** The id of the message that brought the answer, if its answerer gave one. */
  messageId?: string;
}

/** Part of an artifact, checked against the hash that it was stored with. */
export interface ReadChunkResponse {
  /** Some bytes from the offset on. Empty only at the end. */
  data: Uint8Array;
  /** The length of the whole. */
  size: number;
}

/** The facts that answer a question. */
export interface RecallResponse {
  /** Best first. */
  facts: Array<Fact>;
  /** Those that were found and did not fit. */
  dropped: Array<Dropped>;
  /** A conservative count of the tokens in the facts' texts. */
  tokens: number;
}

/** An executor's signed statement that it did a piece of work. */
export interface Receipt {
  /** The executor's folded name. */
  agent: string;
  /** `sha256:` and the hex digest of the envelope's canonical form. */
  envelopeHash: string;
  /** `sha256:` and the hex digest of the result's JSON text, as stored, after any salt and a colon. */
  resultHash: string;
  /** The usage that was reported with the result. */
  usage: Usage;
  /** The executor's registered key, in base64. */
  publicKey: string;
  /** Its Ed25519 signature, in base64. */
  signature: string;
  /** 32 lower-case hex digits that keep the result from being guessed. The signature does not cover them, and lists of receipts leave them out. */
  resultSalt?: string;
  /** In a reply, the members that were added after this field, so that any client can verify them. */
  otherMembers?: Json;
}

/** A provider's calls of the last day. Replayed ones are not among them. */
export interface RecentCalls {
  /** How many were settled. */
  calls: number;
  /** How many of those got no reply, or a status outside 200 to 299. */
  failed: number;
  /** When the last was settled, in Unix seconds. */
  lastAt: number;
  /** Its HTTP status, or 0 if none was seen. */
  lastHttpStatus: number;
}

/** The step is on disk. */
export interface RecordStepResponse {
  /** The value that stands, which is the first that was recorded. */
  value?: Json;
  /** Whether the step had been recorded before. */
  repeat: boolean;
}

/** One refusal, without its reason, which could quote a caller's text. */
export interface RefusalNote {
  /** When, in Unix seconds. */
  at: number;
  /** The RPC, named as in a batch. Empty for a request that named none. */
  operation: string;
  /** The kind of refusal. */
  code: string;
  /** The rule that applied. */
  rule: string;
  /** Who was refused, where the hub had established that. */
  agent: string;
}

/** The agent is registered. */
export interface RegisterResponse {
  /** The agent. */
  agent: Agent;
  /** A bearer token that acts as it. */
  token: string;
  /** When the token lapses, in Unix seconds. */
  expiresAt: number;
}

/** One agent that the router passed over. */
export interface Rejection {
  /** Its name. */
  agent: string;
  /** Why. */
  reason: string;
}

/** The facts are on disk. */
export interface RememberResponse {
  /** Their ids, in order. */
  ids: Array<string>;
}

/** No such limit is left. */
export interface RemoveLimitResponse {
  /** Whether there was one. */
  removed: boolean;
}

/** What became of the peer's open work. */
export interface RemovePeerResponse {
  /** Whether there was such a peer. */
  removed: boolean;
  /** Envelopes for it that had not left, and are now cancelled. */
  unsent: number;
  /** Envelopes that it had not finished reporting on. Those still open have failed, and all that was reserved for them counts as spent. */
  unreported: number;
  /** Envelopes from it whose open work is now cancelled. */
  received: number;
  /** Reports that it will never get. */
  undelivered: number;
}

/** There is no such provider any more. Calls in flight go on to their end. */
export interface RemoveProviderResponse {
  /** Whether there was one. */
  removed: boolean;
}

/** The push is gone. */
export interface RemovePushResponse {
}

/** No such schedule is left. */
export interface RemoveScheduleResponse {
  /** Whether there was one. */
  removed: boolean;
}

/** No such webhook is left. */
export interface RemoveWebhookResponse {
  /** Whether there was one. */
  removed: boolean;
}

/** Reputations, by name. */
export interface ReputationResponse {
  /** One for each registered agent. */
  agents: Array<Standing>;
}

/** The money is set aside. */
export interface ReserveResponse {
  /** What `Settle` takes. It is the caller's secret. */
  reservation: string;
  /** The envelope's budget after it. */
  budget: Budget;
}

/** The finding is on disk. */
export interface ResolvePaymentResponse {
  /** The payment. */
  payment: Payment;
}

/** The schedule runs again. */
export interface ResumeScheduleResponse {
  /** As it stands. */
  schedule: Schedule;
}

/** The copy is on disk. */
export interface RetryResponse {
  /** The copy's id. An envelope has at most one copy, so a repeat gives the same. */
  id: string;
  /** What may not be as the caller meant. */
  warnings: Array<string>;
}

/** The agent is shut out. */
export interface RevokeResponse {
  /** The agent. */
  agent: Agent;
}

/** The router's choice. */
export interface RouteResponse {
  /** The cheapest agent that passes. Empty if none does. */
  agent: string;
  /** Why, and what was done about it. */
  reason: string;
  /** What that agent charges, in USD. */
  costPerCall: number;
  /** Every other registered agent, by name. */
  rejected: Array<Rejection>;
}

/** The run is sent. */
export interface RunScheduleResponse {
  /** Its envelope. */
  id: string;
}

/** An envelope that is sent at each tick. */
export interface Schedule {
  /** Its name, in lower case. */
  name: string;
  /** Its cron expression. Empty if it has `every_s`. */
  cron: string;
  /** The seconds between its ticks. Unset if it has `cron`. */
  everyS?: number;
  /** The IANA time zone in which `cron` is read. */
  timezone: string;
  /** Whether a tick is sent while the last run is open. */
  overlap: boolean;
  /** What each tick sends, with only the members that were stated, and the sender. */
  envelope: Json;
  /** Whether it has the operator's rights. Otherwise it has its sender's. */
  byOperator: boolean;
  /** Whether it is paused, by a call or because its creator's rights ended. */
  paused: boolean;
  /** Its next tick, in Unix seconds. Unset while it is paused. */
  nextAt?: number;
  /** The envelope that it last sent. */
  lastId?: string;
  /** When that was, in Unix seconds. */
  lastAt?: number;
  /** Where that envelope stands now. */
  lastStatus?: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** Why its last tick sent nothing, or why the hub paused it. Empty if neither happened. */
  problem: string;
}

/** An event, with what it takes to recompute its commitment. */
export interface SealedEvent {
  /** Its place in the hub's history, from 1. */
  seq: number;
  /** When it happened, in Unix seconds. */
  at: number;
  /** The move, as the lifecycle table names it. */
  move: string;
  /** The state after it. */
  status: string;
  /** Who made it. */
  agent: string;
  /** The attempt that it belongs to. */
  attempt: number;
  /** Why, where a reason was given and is kept. */
  reason: string;
  /** The JSON text of a result that came after its lease was lost. */
  output: string;
  /** The hash of its reason, output and result. Empty if it had none. */
  contentHash: Uint8Array;
  /** Its salt. */
  salt: Uint8Array;
  /** In a proof: the link of the event before it. */
  previous: Uint8Array;
  /** In a proof: its RFC 6962 audit path. */
  path: Array<Uint8Array>;
  /** Only in an event that holds a withheld result. It then stands for all from `at` to `salt`. */
  commitment?: Uint8Array;
}

/** What one call found. */
export interface SearchResponse {
  /** The envelope whose id is the query, alone. Or else the matches, newest first. */
  envelopes: Array<Summary>;
  /** How many envelopes it looked at. */
  scanned: number;
  /** Continues where it stopped. */
  cursor: string;
  /** Whether there are older ones to look at. */
  more: boolean;
}

/** The envelope is on disk. */
export interface SendResponse {
  /** Its id. */
  id: string;
  /** The algorithm of its signature. */
  signature: string;
  /** What may not be as the sender meant, such as an addressee that the hub has never seen. */
  warnings: Array<string>;
  /** How its `cost_usdc` is paid. */
  payment?: Payment;
  /** With `child_key`: whether the key already had a child, which is the one returned. */
  repeat?: boolean;
}

/** The limit is set. */
export interface SetLimitResponse {
  /** As it stands. */
  limit: Limit;
}

/** The price is set. */
export interface SetModelPriceResponse {
  /** The provider, with all its prices. */
  provider: Provider;
}

/** The push is on disk. */
export interface SetPushResponse {
  /** The push, with its id. */
  push: Push;
}

/** The cost is recorded. */
export interface SettleResponse {
  /** The envelope's budget after it. */
  budget: Budget;
}

/** A signature over an envelope's canonical form. */
export interface Signature {
  /** `ed25519`. */
  algorithm: string;
  /** The signature, in base64. */
  signature: string;
  /** The key that checks it, in base64. */
  publicKey: string;
  /** A label that the signature does not cover. Trust the key, never this. */
  signer: string;
}

/** A separate body of facts. */
export interface Space {
  /** Its name. */
  name: string;
  /** How many of its facts every agent may read. */
  shared: number;
  /** How many private facts it holds, by owner. */
  private: Record<string, number>;
}

/** The money is granted. */
export interface SpendResponse {
  /** The envelope's budget after it. */
  budget: Budget;
}

/** One agent's reputation. */
export interface Standing {
  /** The agent. */
  agent: string;
  /** Its receipts. */
  verifiedReceipts: number;
  /** Its breaches. */
  breaches: number;
  /** Receipts, less four for each breach. */
  reputation: number;
}

/** Money that renews every day, week or month, in USD. */
export interface StandingBudget {
  /** What may be granted in one period. */
  limitUsd: number;
  /** `day`, `week` or `month`. */
  period: string;
  /** The IANA time zone in which periods begin. */
  timezone: string;
  /** What has been spent in this period. */
  spentUsd: number;
  /** What is set aside, and not yet spent. */
  reservedUsd: number;
  /** What may still be granted. */
  remainingUsd: number;
  /** When the next period begins, in Unix seconds. */
  renewsAt: number;
}

/** A move of the lifecycle. */
export interface StateChange {
  /** When, in Unix seconds. */
  at: number;
  /** The move. */
  move: string;
  /** The state after it. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** The hub's counts. */
export interface StatsResponse {
  /** How many envelopes it holds. */
  envelopes: number;
  /** How many are in each state. */
  byStatus: Record<string, number>;
  /** How many are queued for each agent, and for `*`. An agent's token sees no other agent's. */
  queued: Record<string, number>;
  /** How many facts it holds, apart from private ones that the caller could not read. */
  facts: number;
}

/** A recorded step. */
export interface Step {
  /** Its name. */
  key: string;
  /** Its value. */
  value?: Json;
}

/** What a hub offers, in one reply, since a public node counts requests. */
export interface StorefrontResponse {
  /** The first 1000 registered agents, by name. */
  offers: Array<Offer>;
  /** Whether there are more, which `ListAgents` pages through. */
  more: boolean;
  /** The built-in meter's price of one unit of each resource, in USD. Empty under a meter plugin. */
  rates: Record<string, number>;
  /** The key with which the hub signs, in base64. */
  publicKey: string;
  /** The port on which the process that answers serves gRPC. 0 if it serves none. */
  grpcPort: number;
}

/** An envelope in brief, for a list. */
export interface Summary {
  /** Its id. */
  id: string;
  /** The first 200 characters of its goal. */
  goal: string;
  /** The first 200 characters of its task. */
  task: string;
  /** Who sent it. */
  sender: string;
  /** Who does or did it, or else to whom it is addressed. */
  agent: string;
  /** Its state. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** Its `created_at`. */
  createdAt: number;
  /** Its money, with all below it. */
  budget: Budget;
  /** The highest envelope above it that the caller may read, or else its own id. */
  topId: string;
  /** The reason of the latest refusal by a limit, at or below it. It starts with its rule. */
  refusal?: string;
}

/** The lease is given up. */
export interface SuspendResponse {
  /** The envelope's state: waiting, or queued if a condition was already met. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
}

/** What a waiting envelope waits for. The first of these wakes it. */
export interface Suspension {
  /** How many more of the named children must end. */
  children?: number;
  /** The question whose answer it awaits. */
  questionId?: string;
  /** When it wakes at the latest, in Unix seconds. */
  until?: number;
}

/** How the receiver answered. */
export interface TestWebhookResponse {
  /** Whether it answered with a status from 200 to 299. Its backlog is then tried again at once. */
  delivered: boolean;
  /** Its HTTP status, if it answered. */
  httpStatus?: number;
  /** What went wrong. */
  problem: string;
}

/** A model call in brief. `ListModelCalls` gives all of it. */
export interface TimedCall {
  /** The model that it asked for. */
  model: string;
  /** When it began, in Unix seconds. */
  startedAt: number;
  /** How long it took. */
  durationS: number;
  /** The tokens that it read. */
  inputTokens: number;
  /** The tokens that it wrote. */
  outputTokens: number;
  /** What was charged, in USD. */
  costUsd: number;
  /** Whether the charge is a bound. */
  estimated: boolean;
  /** Whether it got a recorded reply. */
  replayed: boolean;
}

/** One envelope's course in time. */
export interface Timeline {
  /** Its changes of state, oldest first: at most the first 199, and the last. */
  changes: Array<StateChange>;
  /** Its settled model calls. One reply has 2000 at most. */
  modelCalls: Array<TimedCall>;
  /** Whether some changes or calls were left out. */
  more: boolean;
  /** Its latest partial output, until the reply has 512 KiB of those. */
  output?: Json;
}

/** One envelope of a tree. */
export interface TreeNode {
  /** Its id. */
  id: string;
  /** Its parent's id. Empty for a root. */
  parentId: string;
  /** How far it is below the root. */
  depth: number;
  /** Who sent it. */
  sender: string;
  /** Who does or did it, or else to whom it is addressed. */
  agent: string;
  /** Its state. */
  status: "held" | "queued" | "claimed" | "done" | "failed" | "declined" | "cancelled" | "expired" | "waiting";
  /** The first 120 characters of its task. */
  task: string;
  /** Its money, with all below it. */
  budget: Budget;
  /** Its usage, with all below it. */
  usage: Metered;
  /** The reason of the latest refusal by a limit, at or below it. It starts with its rule. */
  refusal?: string;
  /** What it did when, if that was asked for. */
  timeline?: Timeline;
}

/** A tree of delegations. */
export interface TreeResponse {
  /** Each parent comes before its children, and those in the order in which they were sent. */
  nodes: Array<TreeNode>;
  /** How many nodes the tree has, listed or not. */
  size: number;
  /** With `timeline`, the hub's time, in Unix seconds. */
  at?: number;
}

/** The agent is changed. */
export interface UpdateAgentResponse {
  /** The agent. */
  agent: Agent;
}

/** Resources that work took. */
export interface Usage {
  /** A model's tokens. */
  tokens: number;
  /** Processor time. */
  cpuSeconds: number;
  /** Bytes sent out. */
  bytesOut: number;
  /** Writes to storage. */
  storageWrites: number;
  /** Calls to other services. */
  externalCalls: number;
  /** In a report: what the attempt paid to models, in USD. Its tokens then have no other price. */
  costUsd?: number;
  /** In a report: the model whose prices apply to `input_tokens` and `output_tokens`. */
  model?: string;
  /** In a report: those of the tokens that the model read. */
  inputTokens?: number;
  /** In a report: those of the tokens that the model wrote. */
  outputTokens?: number;
}

/** Usage by agent and period. */
export interface UsageResponse {
  /** By period, then by agent. */
  rows: Array<UsageRow>;
  /** The built-in meter's price of one unit of each resource, in USD. Empty under a meter plugin. */
  rates: Record<string, number>;
}

/** What one agent used in one period. */
export interface UsageRow {
  /** The agent. */
  agent: string;
  /** The period, such as `2027-01-31`, or `total`. */
  period: string;
  /** How many envelopes it completed. */
  completed: number;
  /** What it was granted by `Spend` or charged by `Settle`, in USD. */
  spentUsd: number;
  /** What it used. */
  usage: Metered;
  /** The prices of the envelopes that it completed, in USD. */
  pricesUsd: number;
}

/** The verdict so far. */
export interface VerifyHistoryResponse {
  /** Whether all is well. */
  ok: boolean;
  /** Where it breaks and why, if it does. */
  reason: string;
  /** How many events have verified. */
  events: number;
  /** How many events of this stretch belong to envelopes whose contents have been erased. */
  erased: number;
  /** Whether another stretch follows. */
  more: boolean;
  /** Where it starts. */
  cursor: string;
  /** With the last stretch: what each anchor gave back. */
  anchors: Array<AnchorVerdict>;
  /** With the last stretch: how many events a checkpoint that was given or anchored vouches for. */
  witnessed: number;
  /** With the last stretch, if all is well: what this check cannot show, in words. */
  unproved: Array<string>;
}

/** The verdict on a document. */
export interface VerifyResponse {
  /** Whether every part that can be checked is sound. It says nothing of those in `unproved`. */
  ok: boolean;
  /** The verdict in words. */
  reason: string;
  /** Whose key signed the envelope, or a proof's history. */
  origin: "unknown" | "hub" | "sender";
  /** With `ok`: the path of each part of the document that anyone may have changed. */
  unproved: Array<string>;
}

/** Why a queued envelope has not been claimed. */
export interface WaitReason {
  /** `not_due`, `backoff`, `order_key`, `budget`, `max_in_flight`, `rate`, `unpaid`, `peer`, `no_worker`, or `backlog` if its workers have not got to it yet. */
  reason: string;
  /** The same in words. */
  detail: string;
  /** When the reason ends, in Unix seconds, if that is known. */
  until?: number;
  /** With `order_key`, the envelope that has the key now. */
  behind?: string;
}

/** A receiver of events. */
export interface Webhook {
  /** Its id. */
  id: string;
  /** Its URL's scheme, host and port. The rest may be a secret, and is not shown. */
  url: string;
  /** The events that it is sent. */
  on: Array<string>;
  /** How many messages wait in its outbox. */
  backlog: number;
  /** How many were given up. */
  dropped: number;
  /** When it last took one, in Unix seconds. */
  deliveredAt?: number;
  /** Why it is behind. Empty if it is not. */
  problem: string;
}

/** The chunk is on disk. */
export interface WriteChunkResponse {
  /** After the last chunk, `sha256:` and 64 hex digits. */
  ref: string;
  /** How many bytes the upload has up to the end of this chunk. */
  size: number;
}

export interface Operations {
  /** Stores an envelope and queues it. */
  send(request: SendRequest, options?: CallOptions): Promise<SendResponse>;
  /** Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or `Accept: text/event-stream` turns it into a subscription. */
  listInbox(request?: ListInboxRequest, options?: CallOptions): Promise<ListInboxResponse>;
  /** Takes a lease on an envelope, by id or the oldest. */
  claim(request?: ClaimRequest, options?: CallOptions): Promise<ClaimResponse>;
  /** Renews a lease. */
  heartbeat(request: HeartbeatRequest, options?: CallOptions): Promise<HeartbeatResponse>;
  /** Records the result and closes the envelope. */
  complete(request: CompleteRequest, options?: CallOptions): Promise<CompleteResponse>;
  /** Ends an attempt. The envelope is tried again after a back-off, if attempts remain. */
  fail(request: FailRequest, options?: CallOptions): Promise<FailResponse>;
  /** Turns an envelope down. */
  decline(request: DeclineRequest, options?: CallOptions): Promise<DeclineResponse>;
  /** Withdraws an envelope. */
  cancel(request: CancelRequest, options?: CallOptions): Promise<CancelResponse>;
  /** Sends failed or expired work again, as a linked copy. */
  retry(request: RetryRequest, options?: CallOptions): Promise<RetryResponse>;
  /** Reads an envelope with its history, and can wait until it closes. */
  get(request: GetRequest, options?: CallOptions): Promise<GetResponse>;
  /** Lists envelopes, newest first. */
  list(request?: ListRequest, options?: CallOptions): Promise<ListResponse>;
  /** Records the value of a step, unless it has one. */
  recordStep(request: RecordStepRequest, options?: CallOptions): Promise<RecordStepResponse>;
  /** Reads a step that the caller recorded. */
  getStep(request: GetStepRequest, options?: CallOptions): Promise<GetStepResponse>;
  /** Lists the steps that the caller recorded. */
  listSteps(request: ListStepsRequest, options?: CallOptions): Promise<ListStepsResponse>;
  /** Gives up a lease until children end, a question is answered or a time comes. */
  suspend(request: SuspendRequest, options?: CallOptions): Promise<SuspendResponse>;
  /** Reads an envelope's children as they end, and can wait for the next. */
  listChildEnds(request: ListChildEndsRequest, options?: CallOptions): Promise<ListChildEndsResponse>;
  /** Puts a question to an agent or to the operator. */
  ask(request: AskRequest, options?: CallOptions): Promise<AskResponse>;
  /** Answers a question. The first answer stands. */
  answer(request: AnswerRequest, options?: CallOptions): Promise<AnswerResponse>;
  /** Reads a question, and can wait for its answer. */
  getQuestion(request: GetQuestionRequest, options?: CallOptions): Promise<GetQuestionResponse>;
  /** Lists open questions, and can wait for one. */
  listQuestions(request?: ListQuestionsRequest, options?: CallOptions): Promise<ListQuestionsResponse>;
  /** Adds partial output to an envelope's events. */
  emit(request: EmitRequest, options?: CallOptions): Promise<EmitResponse>;
  /** Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or `Accept: text/event-stream` turns it into a subscription. */
  listEvents(request: ListEventsRequest, options?: CallOptions): Promise<ListEventsResponse>;
  /** Grants money from an envelope's budget, or refuses it. */
  spend(request: SpendRequest, options?: CallOptions): Promise<SpendResponse>;
  /** Sets money aside from an envelope's budget, or refuses it. */
  reserve(request: ReserveRequest, options?: CallOptions): Promise<ReserveResponse>;
  /** Charges the true cost of a reservation, and returns the rest. */
  settle(request: SettleRequest, options?: CallOptions): Promise<SettleResponse>;
  /** Sets the standing budget of an agent or of the hub. For the operator. */
  setLimit(request?: SetLimitRequest, options?: CallOptions): Promise<SetLimitResponse>;
  /** Lists the limits, with what is used and left. For the operator. */
  listLimits(request?: ListLimitsRequest, options?: CallOptions): Promise<ListLimitsResponse>;
  /** Removes a limit. For the operator. */
  removeLimit(request?: RemoveLimitRequest, options?: CallOptions): Promise<RemoveLimitResponse>;
  /** Lets a held envelope go ahead. */
  approve(request: ApproveRequest, options?: CallOptions): Promise<ApproveResponse>;
  /** Chooses the cheapest able agent, and assigns a `*` envelope to it. */
  route(request: RouteRequest, options?: CallOptions): Promise<RouteResponse>;
  /** Reads a tree of delegations, with the money and usage at each node. */
  tree(request: TreeRequest, options?: CallOptions): Promise<TreeResponse>;
  /** Reports usage by agent and period. */
  usage(request?: UsageRequest, options?: CallOptions): Promise<UsageResponse>;
  /** Checks an envelope's signature. A bad signature is a verdict, not a refusal. */
  verify(request?: VerifyRequest, options?: CallOptions): Promise<VerifyResponse>;
  /** Pays for an envelope that is unpaid, or whose settlement failed. */
  pay(request: PayRequest, options?: CallOptions): Promise<PayResponse>;
  /** Lists payments, each with its state and transaction. */
  listPayments(request?: ListPaymentsRequest, options?: CallOptions): Promise<ListPaymentsResponse>;
  /** Records what the chain shows of a settlement that is in doubt. For the operator. */
  resolvePayment(request: ResolvePaymentRequest, options?: CallOptions): Promise<ResolvePaymentResponse>;
  /** Counts what the hub holds. */
  stats(request?: StatsRequest, options?: CallOptions): Promise<StatsResponse>;
  /** Shows each agent's open work, and the latest refusals. */
  activity(request?: ActivityRequest, options?: CallOptions): Promise<ActivityResponse>;
  /** Erases the contents of old closed envelopes, and unused artifacts. For the operator. */
  prune(request?: PruneRequest, options?: CallOptions): Promise<PruneResponse>;
  /** Looks through envelopes for words or an id, a bounded number at a time. */
  search(request?: SearchRequest, options?: CallOptions): Promise<SearchResponse>;
  /** Gives one envelope in brief, with what the caller can do to it. */
  getSummary(request: GetSummaryRequest, options?: CallOptions): Promise<GetSummaryResponse>;
  /** Counts the questions and approvals that await the caller. */
  countDecisions(request?: CountDecisionsRequest, options?: CallOptions): Promise<CountDecisionsResponse>;
  /** Lists the trees of delegations that grew last. */
  listTrees(request?: ListTreesRequest, options?: CallOptions): Promise<ListTreesResponse>;
  /** Packs an envelope's context, and claims nothing. */
  getContext(request: GetContextRequest, options?: CallOptions): Promise<GetContextResponse>;
  /** Lists the receipts or breaches behind an agent's reputation, newest first. */
  latestEvidence(request: LatestEvidenceRequest, options?: CallOptions): Promise<LatestEvidenceResponse>;
  /** Gives the agents on offer, with their reputation, and the meter's rates. */
  storefront(request?: StorefrontRequest, options?: CallOptions): Promise<StorefrontResponse>;
  /** Says whom the hub takes the caller for. */
  identify(request?: IdentifyRequest, options?: CallOptions): Promise<IdentifyResponse>;
  /** Says how the hub is, and with which key it signs. */
  health(request?: HealthRequest, options?: CallOptions): Promise<HealthResponse>;
  /** Stores facts: all of them, or none. */
  remember(request?: RememberRequest, options?: CallOptions): Promise<RememberResponse>;
  /** Finds the facts that answer a question, which may be none. */
  recall(request: RecallRequest, options?: CallOptions): Promise<RecallResponse>;
  /** Erases a fact, or those of an origin or a tag, for their owner or the operator. */
  forget(request?: ForgetRequest, options?: CallOptions): Promise<ForgetResponse>;
  /** Lists a space's facts, replaced ones too. */
  listFacts(request?: ListFactsRequest, options?: CallOptions): Promise<ListFactsResponse>;
  /** Reads one fact. */
  getFact(request: GetFactRequest, options?: CallOptions): Promise<GetFactResponse>;
  /** Counts the facts in each space. */
  listSpaces(request?: ListSpacesRequest, options?: CallOptions): Promise<ListSpacesResponse>;
  /** Makes each file's facts those given, and touches only the ones that differ. */
  mirror(request?: MirrorRequest, options?: CallOptions): Promise<MirrorResponse>;
  /** Lists the files that an agent mirrors, so that it need send only those that changed. */
  listMirrored(request: ListMirroredRequest, options?: CallOptions): Promise<ListMirroredResponse>;
  /** Gives vectors to some of the facts that lack one from the hub's model. For the operator. */
  embedFacts(request?: EmbedFactsRequest, options?: CallOptions): Promise<EmbedFactsResponse>;
  /** Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection. */
  writeChunk(request: WriteChunkRequest, options?: CallOptions): Promise<WriteChunkResponse>;
  /** Reads one chunk of an artifact. */
  readChunk(request: ReadChunkRequest, options?: CallOptions): Promise<ReadChunkResponse>;
  /** Gives a nonce with which to prove a key, once, within five minutes. */
  createNonce(request?: CreateNonceRequest, options?: CallOptions): Promise<CreateNonceResponse>;
  /** Binds a name to a key, or to a new key. From then on only that agent can act under the name. */
  register(request: RegisterRequest, options?: CallOptions): Promise<RegisterResponse>;
  /** Gives a bearer token that acts as one agent: for a proof of its key, or to the operator. */
  createToken(request: CreateTokenRequest, options?: CallOptions): Promise<CreateTokenResponse>;
  /** Changes what an agent offers. */
  updateAgent(request?: UpdateAgentRequest, options?: CallOptions): Promise<UpdateAgentResponse>;
  /** Ends an agent's tokens and its key. The name stays closed to everyone but the operator. */
  revoke(request: RevokeRequest, options?: CallOptions): Promise<RevokeResponse>;
  /** Lists the registered agents. The list is also the portable file. */
  listAgents(request?: ListAgentsRequest, options?: CallOptions): Promise<ListAgentsResponse>;
  /** Adds the agents of a portable file. For the operator. It never changes a key. */
  importAgents(request?: ImportAgentsRequest, options?: CallOptions): Promise<ImportAgentsResponse>;
  /** Gives each registered agent's reputation. */
  reputation(request?: ReputationRequest, options?: CallOptions): Promise<ReputationResponse>;
  /** Gives a signed page of the receipts and breaches from which reputation is computed. */
  listEvidence(request?: ListEvidenceRequest, options?: CallOptions): Promise<ListEvidenceResponse>;
  /** Gives a signed checkpoint of all events so far, and proves that it extends an earlier one. */
  getCheckpoint(request?: GetCheckpointRequest, options?: CallOptions): Promise<GetCheckpointResponse>;
  /** Gives what anyone needs to check, offline, what became of one envelope. */
  prove(request: ProveRequest, options?: CallOptions): Promise<ProveResponse>;
  /** Recomputes a stretch of the history from the stored events. The last one is also held to the checkpoints and the anchors. */
  verifyHistory(request?: VerifyHistoryRequest, options?: CallOptions): Promise<VerifyHistoryResponse>;
  /** Reads a page of a history. Of a private envelope it gives only commitments. */
  exportHistory(request?: ExportHistoryRequest, options?: CallOptions): Promise<ExportHistoryResponse>;
  /** Checks and stores a page of another hub's history. */
  importHistory(request?: ImportHistoryRequest, options?: CallOptions): Promise<ImportHistoryResponse>;
  /** Lists the other hubs whose checkpoints are held, with any evidence against them. */
  listHistories(request?: ListHistoriesRequest, options?: CallOptions): Promise<ListHistoriesResponse>;
  /** Pins a peer. For the operator. */
  addPeer(request: AddPeerRequest, options?: CallOptions): Promise<AddPeerResponse>;
  /** Lists the peers, each with the state of its outbox. For the operator. */
  listPeers(request?: ListPeersRequest, options?: CallOptions): Promise<ListPeersResponse>;
  /** Unpins a peer. For the operator. */
  removePeer(request: RemovePeerRequest, options?: CallOptions): Promise<RemovePeerResponse>;
  /** Takes a parcel from a pinned peer, whose signature stands in for a token. */
  exchange(request: ExchangeRequest, options?: CallOptions): Promise<ExchangeResponse>;
  /** Adds a provider. For the operator. */
  addProvider(request: AddProviderRequest, options?: CallOptions): Promise<AddProviderResponse>;
  /** Lists the providers, with the prices that were set for them. For the operator. */
  listProviders(request?: ListProvidersRequest, options?: CallOptions): Promise<ListProvidersResponse>;
  /** Sets a model's price at one provider, in place of the listed one. For the operator. */
  setModelPrice(request: SetModelPriceRequest, options?: CallOptions): Promise<SetModelPriceResponse>;
  /** Removes a provider and its prices. For the operator. */
  removeProvider(request: RemoveProviderRequest, options?: CallOptions): Promise<RemoveProviderResponse>;
  /** Lists the settled model calls of one envelope, in the order in which they began. */
  listModelCalls(request: ListModelCallsRequest, options?: CallOptions): Promise<ListModelCallsResponse>;
  /** Adds a schedule, or replaces the one of that name. For whoever may send its envelope. */
  addSchedule(request: AddScheduleRequest, options?: CallOptions): Promise<AddScheduleResponse>;
  /** Lists the schedules that the caller may change, with their next times and last outcomes. */
  listSchedules(request?: ListSchedulesRequest, options?: CallOptions): Promise<ListSchedulesResponse>;
  /** Stops a schedule's ticks until it is resumed. */
  pauseSchedule(request: PauseScheduleRequest, options?: CallOptions): Promise<PauseScheduleResponse>;
  /** Starts a paused schedule again, from its next tick. */
  resumeSchedule(request: ResumeScheduleRequest, options?: CallOptions): Promise<ResumeScheduleResponse>;
  /** Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are. */
  runSchedule(request: RunScheduleRequest, options?: CallOptions): Promise<RunScheduleResponse>;
  /** Removes a schedule. What it has sent goes on. */
  removeSchedule(request: RemoveScheduleRequest, options?: CallOptions): Promise<RemoveScheduleResponse>;
  /** Adds a webhook, or changes the events of the one that has this URL. */
  addWebhook(request?: AddWebhookRequest, options?: CallOptions): Promise<AddWebhookResponse>;
  /** Lists the webhooks, with the state of their deliveries. */
  listWebhooks(request?: ListWebhooksRequest, options?: CallOptions): Promise<ListWebhooksResponse>;
  /** Posts one message of the type `webhook.test` now, and says how the receiver answered. */
  testWebhook(request: TestWebhookRequest, options?: CallOptions): Promise<TestWebhookResponse>;
  /** Removes a webhook, and drops what it has yet to deliver. */
  removeWebhook(request: RemoveWebhookRequest, options?: CallOptions): Promise<RemoveWebhookResponse>;
  /** Has each change of an envelope's state posted to a URL, as an A2A push notification. */
  setPush(request: SetPushRequest, options?: CallOptions): Promise<SetPushResponse>;
  /** Lists an envelope's pushes. */
  listPushes(request: ListPushesRequest, options?: CallOptions): Promise<ListPushesResponse>;
  /** Removes a push if it is there, and drops what it has yet to deliver. */
  removePush(request: RemovePushRequest, options?: CallOptions): Promise<RemovePushResponse>;
}

/** Each operation's HTTP method and path, and the member that is its body. */
export const ROUTES: Record<keyof Operations, [string, string, string]> = {
  send: ["POST", "/v1/messages", "envelope"],
  listInbox: ["GET", "/v1/inbox", ""],
  claim: ["POST", "/v1/claim", "*"],
  heartbeat: ["POST", "/v1/heartbeat", "*"],
  complete: ["POST", "/v1/complete", "*"],
  fail: ["POST", "/v1/fail", "*"],
  decline: ["POST", "/v1/decline", "*"],
  cancel: ["POST", "/v1/cancel", "*"],
  retry: ["POST", "/v1/retry", "*"],
  get: ["GET", "/v1/envelopes/{id}", ""],
  list: ["GET", "/v1/envelopes", ""],
  recordStep: ["POST", "/v1/steps", "*"],
  getStep: ["GET", "/v1/steps", ""],
  listSteps: ["GET", "/v1/steps/all", ""],
  suspend: ["POST", "/v1/suspend", "*"],
  listChildEnds: ["GET", "/v1/child-ends", ""],
  ask: ["POST", "/v1/ask", "*"],
  answer: ["POST", "/v1/answer", "*"],
  getQuestion: ["GET", "/v1/questions/{question_id}", ""],
  listQuestions: ["GET", "/v1/questions", ""],
  emit: ["POST", "/v1/emit", "*"],
  listEvents: ["GET", "/v1/envelopes/{id}/events", ""],
  spend: ["POST", "/v1/spend", "*"],
  reserve: ["POST", "/v1/reserve", "*"],
  settle: ["POST", "/v1/settle", "*"],
  setLimit: ["POST", "/v1/limits", "*"],
  listLimits: ["GET", "/v1/limits", ""],
  removeLimit: ["POST", "/v1/limits/remove", "*"],
  approve: ["POST", "/v1/approve", "*"],
  route: ["POST", "/v1/route", "*"],
  tree: ["GET", "/v1/trees/{id}", ""],
  usage: ["GET", "/v1/usage", ""],
  verify: ["POST", "/v1/verify", "*"],
  pay: ["POST", "/v1/pay", "*"],
  listPayments: ["GET", "/v1/payments", ""],
  resolvePayment: ["POST", "/v1/payments/resolve", "*"],
  stats: ["GET", "/v1/stats", ""],
  activity: ["GET", "/v1/activity", ""],
  prune: ["POST", "/v1/prune", "*"],
  search: ["GET", "/v1/search", ""],
  getSummary: ["GET", "/v1/summaries/{id}", ""],
  countDecisions: ["GET", "/v1/decisions", ""],
  listTrees: ["GET", "/v1/trees", ""],
  getContext: ["GET", "/v1/contexts/{id}", ""],
  latestEvidence: ["GET", "/v1/reputation/latest", ""],
  storefront: ["GET", "/v1/storefront", ""],
  identify: ["GET", "/v1/identity", ""],
  health: ["GET", "/healthz", ""],
  remember: ["POST", "/v1/facts", "*"],
  recall: ["POST", "/v1/recall", "*"],
  forget: ["POST", "/v1/forget", "*"],
  listFacts: ["GET", "/v1/facts", ""],
  getFact: ["GET", "/v1/facts/{id}", ""],
  listSpaces: ["GET", "/v1/spaces", ""],
  mirror: ["POST", "/v1/mirror", "*"],
  listMirrored: ["GET", "/v1/mirror", ""],
  embedFacts: ["POST", "/v1/embed", "*"],
  writeChunk: ["POST", "/v1/chunks", "*"],
  readChunk: ["GET", "/v1/chunks/{ref}", ""],
  createNonce: ["POST", "/v1/agents/nonce", "*"],
  register: ["POST", "/v1/agents", "*"],
  createToken: ["POST", "/v1/agents/token", "*"],
  updateAgent: ["POST", "/v1/agents/update", "*"],
  revoke: ["POST", "/v1/agents/revoke", "*"],
  listAgents: ["GET", "/v1/agents", ""],
  importAgents: ["POST", "/v1/agents/import", "*"],
  reputation: ["GET", "/v1/reputation", ""],
  listEvidence: ["GET", "/v1/reputation/evidence", ""],
  getCheckpoint: ["GET", "/v1/history", ""],
  prove: ["GET", "/v1/history/proofs/{id}", ""],
  verifyHistory: ["POST", "/v1/history/verify", "*"],
  exportHistory: ["GET", "/v1/history/export", ""],
  importHistory: ["POST", "/v1/history/import", "*"],
  listHistories: ["GET", "/v1/history/hubs", ""],
  addPeer: ["POST", "/v1/peers", "*"],
  listPeers: ["GET", "/v1/peers", ""],
  removePeer: ["POST", "/v1/peers/remove", "*"],
  exchange: ["POST", "/v1/peers/exchange", "*"],
  addProvider: ["POST", "/v1/providers", "*"],
  listProviders: ["GET", "/v1/providers", ""],
  setModelPrice: ["POST", "/v1/providers/price", "*"],
  removeProvider: ["POST", "/v1/providers/remove", "*"],
  listModelCalls: ["GET", "/v1/model-calls", ""],
  addSchedule: ["POST", "/v1/schedules", "*"],
  listSchedules: ["GET", "/v1/schedules", ""],
  pauseSchedule: ["POST", "/v1/schedules/pause", "*"],
  resumeSchedule: ["POST", "/v1/schedules/resume", "*"],
  runSchedule: ["POST", "/v1/schedules/run", "*"],
  removeSchedule: ["POST", "/v1/schedules/remove", "*"],
  addWebhook: ["POST", "/v1/webhooks", "*"],
  listWebhooks: ["GET", "/v1/webhooks", ""],
  testWebhook: ["POST", "/v1/webhooks/test", "*"],
  removeWebhook: ["POST", "/v1/webhooks/remove", "*"],
  setPush: ["POST", "/v1/pushes", "*"],
  listPushes: ["GET", "/v1/pushes", ""],
  removePush: ["POST", "/v1/pushes/remove", "*"],
};
