/** The layout draws the chat that this address names. */
export default function ChatPage() {
  return null
}
