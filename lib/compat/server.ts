import type { ChatBody, FactoryContext, Identity, SignedIn, User } from '../chat/index.ts'
import { ChatServer, type ChatServerOptions } from '../server/index.ts'
import type { Workflow } from '../workflow/index.ts'
import { type Message, withOlderFields } from './messages.ts'

/** The request's body, with the whole conversation in `messages`. */
export interface RequestBody extends ChatBody {
  messages: Message[]
}

/** Makes the workflow for one request. It is called again to continue a paused or recovered run. */
export type WorkflowFactory<Person = User> = {
  // Declared as a method, so that a factory may type `messages` as its own AI SDK version does.
  create(body: RequestBody, context: FactoryContext<Person>): Workflow | Promise<Workflow>
}['create']

export interface LlamaIndexServerOptions<
  Person extends Identity = Identity,
> extends ChatServerOptions<Person> {
  workflow?: WorkflowFactory<NoInfer<SignedIn<Person>>>
}

/** A `ChatServer` whose factories get messages with `content` and `annotations`. */
export class LlamaIndexServer<Person extends Identity = Identity> extends ChatServer<Person> {
  // It only gives the options their type.
  constructor(options: LlamaIndexServerOptions<Person>) {
    super(options)
  }

  protected override adaptBody(body: ChatBody): RequestBody {
    return { ...body, messages: body.messages.map(withOlderFields) }
  }
}
