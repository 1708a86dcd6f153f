import type { ChatBody, FactoryContext, Workflow } from 'flowhost'
import { documentChat } from './agentic-rag.ts'
import { deepResearch } from './deep-research.ts'
import { digest } from './digest.ts'
import { extraction } from './extraction.ts'
import { fixedRag } from './fixed-rag.ts'
import { leaveRequest } from './leave-request.ts'
import { researcherAndWriter } from './researcher-and-writer.ts'
import { writer } from './writer.ts'

/** Every ready workflow, for the server's `workflows` option. The starters suit the sample `data/`. */
export const readyWorkflows = {
  documents: {
    title: 'Chat with documents',
    description: 'Answers from the documents, with citations. With no model, it quotes them.',
    starterQuestions: [
      'How long do I have to return an item?',
      'When is standard shipping free?',
      'How often should I water a raised bed?',
      'What warranty do the tools have?',
    ],
    factory: ({ messages }: ChatBody): Workflow => documentChat({ messages }),
  },
  digest: {
    title: 'Digest',
    description: 'Gathers passages on a topic, and asks before saving them. Works with no model.',
    starterQuestions: ['Returns and refunds', 'Watering a raised bed'],
    factory: (): Workflow => digest(),
  },
  'fixed-rag': {
    title: 'Search and rerank',
    description:
      'Searches, ranks the passages and answers, retrying in other words. Needs a model.',
    starterQuestions: ['What happens if my order arrives damaged?'],
    factory: (): Workflow => fixedRag(),
  },
  'deep-research': {
    title: 'Deep research',
    description: 'Researches several questions at once and writes a cited report. Needs a model.',
    starterQuestions: ['Write a report on what customers can expect after a purchase'],
    factory: (): Workflow => deepResearch(),
  },
  writer: {
    title: 'Writer',
    description: 'Writes and revises documents and code in the canvas. Needs a model.',
    starterQuestions: [
      'Write a checklist for a weekend trip',
      'Build a tip calculator as a React component',
    ],
    factory: ({ messages }: ChatBody): Workflow => writer({ messages }),
  },
  'researcher-and-writer': {
    title: 'Researcher and writer',
    description: 'One agent finds the facts and hands them to one that writes. Needs a model.',
    starterQuestions: ['Draft a reply to a customer who wants to return an item'],
    factory: (): Workflow => researcherAndWriter(),
  },
  extraction: {
    title: 'Extract data',
    description: 'Turns pasted text into JSON, correcting its own mistakes. Needs a model.',
    starterQuestions: [
      'On 3 May, Ines Varga ordered two tents for €640, to be delivered to Porto by Friday.',
    ],
    factory: (): Workflow => extraction(),
  },
  leave: {
    title: 'Leave request',
    description: 'Waits for an approver, a webhook and a timer. Works with no model.',
    starterQuestions: ['I would like 3 days of leave'],
    factory: ({ messages }: ChatBody, context?: FactoryContext): Workflow =>
      leaveRequest({ messages, approvers: context?.user ? ['managers'] : undefined }),
  },
}
