import { ArrowDown } from 'lucide-react'
import { createContext, type ReactNode, useEffect } from 'react'
import { useStickToBottom } from 'use-stick-to-bottom'
import { focusMessageBox } from '../composer/message-box.ts'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'

interface ScrollerProps {
  /** Each new value brings the end back into view. */
  turn: string | undefined
  opensAt: 'start' | 'end'
  children: ReactNode
}

/** Call it before content grows that the view should not follow. */
export const StayPutContext = createContext(() => {})

const fade = 'pointer-events-none absolute inset-x-3 h-4 from-background to-transparent'

/** Follows its growing content until the person scrolls up. */
export function Scroller({ turn, opensAt, children }: ScrollerProps) {
  const { scrollRef, contentRef, isAtBottom, scrollToBottom, stopScroll } = useStickToBottom({
    initial: opensAt === 'end' && 'instant',
    resize: 'instant',
  })

  useEffect(() => {
    if (turn) void scrollToBottom('instant')
  }, [turn, scrollToBottom])

  // The library watches the content, but a growing message box or a keyboard shrinks the frame.
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      void scrollToBottom({ animation: 'instant', preserveScrollPosition: true })
    })
    if (scrollRef.current) observer.observe(scrollRef.current)
    return () => observer.disconnect()
  }, [scrollRef, scrollToBottom])

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scrollRef}
        className="relative h-full overflow-y-auto @3xl:[scrollbar-gutter:stable_both-edges]"
      >
        <div ref={contentRef}>
          <StayPutContext value={stopScroll}>{children}</StayPutContext>
        </div>
      </div>
      <div className={`${fade} top-0 bg-linear-to-b`} />
      <div className={`${fade} bottom-0 bg-linear-to-t`} />
      {!isAtBottom && (
        <IconButton
          label={t('Scroll to the end')}
          icon={ArrowDown}
          onClick={() => {
            void scrollToBottom('instant')
            focusMessageBox()
          }}
          className="absolute inset-x-0 bottom-3 mx-auto animate-appear rounded-full border bg-popover shadow-md"
        />
      )}
    </div>
  )
}
