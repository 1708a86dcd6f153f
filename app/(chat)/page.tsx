/** The layout draws a new chat at this address. */
export default function NewChatPage() {
  return null
}
