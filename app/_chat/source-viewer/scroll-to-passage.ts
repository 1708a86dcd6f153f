/** Brings the first mark near the top. `scrollIntoView` would move the page around it as well. */
export function scrollToPassage(scroller: HTMLElement | null): void {
  const mark = scroller?.querySelector('mark')?.getBoundingClientRect()
  if (!scroller || !mark) return
  const view = scroller.getBoundingClientRect()
  scroller.scrollBy({
    top: mark.top - view.top - view.height / 4,
    left: mark.left - view.left - 24,
  })
}
