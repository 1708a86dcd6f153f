/** Runs the file that calls `ChatServer.start()`. */
export function loadEntry(): Promise<unknown> {
  return import('{{entry}}')
}
