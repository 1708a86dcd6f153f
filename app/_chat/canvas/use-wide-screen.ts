import { useMediaQuery } from '../widgets/use-media-query.ts'

/** Whether the panel fits beside the conversation. */
export function useWideScreen(): boolean {
  return useMediaQuery('(min-width: 64rem)')
}
