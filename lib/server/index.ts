export type { Auth } from '../http/identify.ts'
export { ChatServer, ChatServer as LlamaIndexServer, type RunningServer } from './chat-server.ts'
export type { ChatServerOptions, UIConfig } from './options.ts'
