import { diffWordsWithSpace } from 'diff'
import { memo } from 'react'
import type { TextChange } from '@/lib/protocol/text-changes.ts'
import { cn } from '@/lib/utils.ts'

interface ChangeTextProps {
  /** The whole text that the change applies to. */
  text: string
  change: TextChange
  isCode: boolean
}

const contextLength = 50
/** With more changed words than this, the old and the new text read better each in one piece. */
const mostWordEdits = 24

/** One change, word by word, after the words that lead up to it. */
export const ChangeText = memo(function ChangeText({ text, change, isCode }: ChangeTextProps) {
  const { from, to, insert } = change
  const old = text.slice(from, to)
  const lineStart = from === 0 ? 0 : text.lastIndexOf('\n', from - 1) + 1
  const lead = text.slice(Math.max(lineStart, from - contextLength), from)
  const pieces = diffWordsWithSpace(old, insert, { maxEditLength: mostWordEdits }) ?? [
    { value: old, removed: true, added: false },
    { value: insert, removed: false, added: true },
  ]
  return (
    <p
      dir={isCode ? 'ltr' : 'auto'}
      className={cn(
        'min-w-0 flex-1 basis-64 wrap-anywhere',
        isCode ? 'font-mono text-xs whitespace-pre-wrap' : 'whitespace-pre-line',
      )}
    >
      <span className="text-muted-foreground">
        {from - lineStart > contextLength && '…'}
        {lead}
      </span>
      {pieces.map(({ value, added, removed }, index) => {
        // A change of spacing alone would otherwise show as nothing.
        const shown = value.trim() ? value : value.replaceAll('\n', '¶\n')
        if (removed)
          return (
            <del key={index} className="rounded-xs bg-red-500/15">
              {shown}
            </del>
          )
        if (added)
          return (
            <ins key={index} className="rounded-xs bg-green-500/20">
              {shown}
            </ins>
          )
        return value
      })}
    </p>
  )
})
