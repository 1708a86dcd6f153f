export { describeStore, type StoreFactory, type TestRunner } from './describe-store.ts'
export * from './scripted-model.ts'
export { type TestAnswer, type TestChat, testChat, type TestChatOptions } from './test-chat.ts'
