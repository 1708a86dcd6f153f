export { SharedChatPage as default } from '../../../_chat/share/shared-chat-page.tsx'
