'use client'

import { HoverCard as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'
import { floatingPanel } from './styles.ts'

export const HoverCard = Primitive.Root
export const HoverCardTrigger = Primitive.Trigger

export function HoverCardContent({
  className,
  ...props
}: ComponentProps<typeof Primitive.Content>) {
  return (
    <Primitive.Portal>
      <Primitive.Content
        data-slot="hover-card-content"
        sideOffset={6}
        collisionPadding={8}
        className={cn(
          floatingPanel,
          'w-64 max-w-(--radix-hover-card-content-available-width) p-4',
          className,
        )}
        {...props}
      />
    </Primitive.Portal>
  )
}
