import { cloneElement, type ComponentProps, type ReactElement, useState } from 'react'
import { Deferred } from './deferred.tsx'
import { lazyPart } from './lazy-part.tsx'
import type { MenuProps } from './menu.tsx'

const Menu = lazyPart(() => import('./menu.tsx'))

interface LazyMenuProps extends MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>
}

/** A plain button until it is first pressed, which keeps the menu's code out of the first load. */
export function LazyMenu(props: LazyMenuProps) {
  const [isWanted, setWanted] = useState(false)
  const button = cloneElement(props.trigger, {
    'aria-haspopup': 'menu',
    onClick: () => setWanted(true),
  })
  if (!isWanted) return button
  return (
    <Deferred fallback={button} onFailure={() => setWanted(false)}>
      <Menu {...props} />
    </Deferred>
  )
}
