export type Theme = 'system' | 'light' | 'dark'

export const themeChange = 'flowhost-theme'

/** Runs before the first paint, so that a dark page never flashes white. */
export const themeScript = `{
  const root = document.documentElement
  const system = matchMedia('(prefers-color-scheme: dark)')
  const apply = () => {
    const theme = root.dataset.theme
    root.classList.toggle('dark', theme === 'system' ? system.matches : theme === 'dark')
  }
  root.dataset.theme = 'system'
  try { root.dataset.theme = localStorage.getItem('flowhost.theme') ?? 'system' } catch {}
  system.addEventListener('change', apply)
  addEventListener('${themeChange}', apply)
  apply()
}`
