export * from './scripted-model.ts'
export { type TestAnswer, type TestChat, testChat, type TestChatOptions } from './test-chat.ts'
