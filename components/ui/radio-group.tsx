'use client'

import { RadioGroup as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'

export function RadioGroup({ className, ...props }: ComponentProps<typeof Primitive.Root>) {
  return (
    <Primitive.Root data-slot="radio-group" className={cn('grid gap-3', className)} {...props} />
  )
}

export function RadioGroupItem({ className, ...props }: ComponentProps<typeof Primitive.Item>) {
  return (
    <Primitive.Item
      data-slot="radio-group-item"
      className={cn(
        'peer border-muted-foreground data-[state=checked]:border-primary focus-visible:outline-ring grid size-4 shrink-0 cursor-pointer place-content-center rounded-full border focus-visible:outline-2 focus-visible:outline-offset-2 disabled:cursor-not-allowed disabled:opacity-50',
        className,
      )}
      {...props}
    >
      <Primitive.Indicator className="bg-primary size-2 rounded-full" />
    </Primitive.Item>
  )
}
