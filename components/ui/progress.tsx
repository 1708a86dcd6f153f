'use client'

import { Progress as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'

export function Progress({
  className,
  value,
  max = 100,
  ...props
}: ComponentProps<typeof Primitive.Root>) {
  const bounded = typeof value === 'number' ? Math.min(Math.max(value, 0), max) : null
  return (
    <Primitive.Root
      data-slot="progress"
      value={bounded}
      max={max}
      className={cn('h-2 w-full overflow-hidden rounded-full bg-primary/15', className)}
      {...props}
    >
      <Primitive.Indicator
        data-slot="progress-indicator"
        className="h-full rounded-full bg-primary transition-[width]"
        style={{ width: `${((bounded ?? 0) / max) * 100 || 0}%` }}
      />
    </Primitive.Root>
  )
}
