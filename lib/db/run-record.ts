export type RunStatus = 'running' | 'waiting' | 'completed' | 'cancelled' | 'failed'

/** A run gives one answer, and one more each time that it goes on after a wait. */
export interface RunRecord {
  id: string
  chatId: string
  owner: string
  workflow: string
  status: RunStatus
  /** The instance that works on it. */
  holder: string | null
  /** Rises with each change of holder. A write that names an older epoch is refused. */
  epoch: number
  /** Takeovers since the last checkpoint. */
  recoveries: number
  /** The message being answered, and the id that the answer will have. */
  parentId: string
  answerId: string
  createdAt: number
  updatedAt: number
  error: string | null
  /** 1 while it stands beside its chat: new messages neither wait for it nor cancel it. */
  background: 0 | 1
  /** What started it, if no message did: `api`, or `schedule:` and a name. */
  origin: string | null
  /** Signs the URLs at which it waits for outside events. */
  secret: string
  /** Why the code that runs now cannot continue it. */
  stranded: string | null
  // The rest is JSON that the store does not look into.
  request: string | null
  questions: string | null
  /** Replies to `questions` that no checkpoint holds yet. */
  replies: string | null
  checkpoint: string | null
  report: string | null
  waits: string | null
  result: string | null
}

/** A run without its large fields. */
export type RunOutline = Omit<RunRecord, 'request' | 'replies' | 'checkpoint' | 'report' | 'result'>

export type RunSummary = Pick<
  RunRecord,
  | 'id'
  | 'owner'
  | 'workflow'
  | 'status'
  | 'createdAt'
  | 'updatedAt'
  | 'origin'
  | 'waits'
  | 'stranded'
> & { errorCode: string | null }
