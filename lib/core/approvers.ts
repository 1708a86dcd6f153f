/** A signed-in user, as a rule gets them. */
export interface Approver {
  id: string
  name?: string | null
  email?: string | null
  groups?: readonly string[]
}

/** Who may decide in a requester's place: a list of groups, or a function that is not async. */
// Declared as a method, so that a function may take the app's own type of user.
export type Approvers = readonly string[] | { allows(user: Approver): boolean }['allows']
