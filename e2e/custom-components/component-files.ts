/** A user's components, as the server finds them in its working directory. */
export const componentFiles = {
  'components/cities.jsx': `
    import { useChatUI } from '@llamaindex/chat-ui'
    import { Markdown } from '@llamaindex/chat-ui/widgets'
    import { useState } from 'react'
    import { z } from 'zod'
    import { Button } from '@/components/ui/button'

    const city = z.object({ name: z.string() })

    export default function Cities({ events }) {
      const { sendMessage } = useChatUI()
      const [clicks, setClicks] = useState(0)
      const names = events.map((event) => city.parse(event).name)
      return (
        <section aria-label="Cities">
          <Markdown content={'**' + names.join(', ') + '**'} />
          <Button onClick={() => setClicks(clicks + 1)}>Clicked {clicks}</Button>
          <Button onClick={() => sendMessage({ text: names[0] }, { body: { mood: 'sunny' } })}>Ask</Button>
        </section>
      )
    }`,

  'components/styled.tsx': `
    export default () => (
      <div>
        <p className="w-[137px] bg-[#123456] text-white dark:bg-[#654321]">Painted</p>
        <p className="hidden md:block">Wide only</p>
      </div>
    )`,

  'components/floating.tsx': `
    import { Button } from '@/components/ui/button'
    import { Dialog, DialogContent, DialogDescription, DialogTitle, DialogTrigger } from '@/components/ui/dialog'
    import { Select, SelectContent, SelectItem, SelectTrigger, SelectValue } from '@/components/ui/select'
    import { Tooltip, TooltipContent, TooltipTrigger } from '@/components/ui/tooltip'

    export default () => (
      <Dialog>
        <Tooltip>
          <TooltipTrigger asChild>
            <DialogTrigger asChild><Button>Order</Button></DialogTrigger>
          </TooltipTrigger>
          <TooltipContent className="pl-[19px]">Opens a form</TooltipContent>
        </Tooltip>
        <DialogContent className="sm:max-w-[333px]">
          <DialogTitle>New order</DialogTitle>
          <DialogDescription>Pick a size.</DialogDescription>
          <Select>
            <SelectTrigger aria-label="Size"><SelectValue placeholder="Size" /></SelectTrigger>
            <SelectContent>
              <SelectItem value="s">Small</SelectItem>
              <SelectItem value="l" className="pl-[23px]">Large</SelectItem>
            </SelectContent>
          </Select>
        </DialogContent>
      </Dialog>
    )`,

  'components/untidy.tsx': `
    import { Component, useEffect, useLayoutEffect } from 'react'
    class Old extends Component {
      componentWillUnmount() { throw new Error('Thrown on leaving') }
      render() { return null }
    }
    export default function Untidy() {
      useEffect(() => () => { throw new Error('Thrown on leaving') }, [])
      useLayoutEffect(() => () => { throw new Error('Thrown on leaving') }, [])
      return <p ref={(element) => { element.title = 'Set' }}>Untidy<Old /></p>
    }`,

  'components/eager.tsx': `
    import React from 'react'
    export default function Eager() {
      React.useEffect(async () => {}, [])
      return <p>Eager</p>
    }`,

  'components/unparsable.tsx': 'export default () => <p>oops',
  'components/throwing.tsx': 'export default () => { throw new Error("Thrown in render") }',
  'components/unloadable.tsx': 'throw new Error("Thrown on load"); export default () => null',
}
