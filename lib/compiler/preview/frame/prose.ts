/** Makes bare HTML read like the Markdown documents beside it. */
export const proseStyles = `
body { max-width: 43rem; margin: 0 auto; padding: 2rem clamp(1.25rem, 6vw, 2.5rem); color: #1c1f1e;
  font: 15px/1.65 -apple-system, 'Segoe UI', Inter, Roboto, system-ui, sans-serif;
  overflow-wrap: break-word }
body > :first-child { margin-top: 0 }
h1, h2, h3, h4 { margin: 1.5em 0 0.5em; font-weight: 600; line-height: 1.3 }
h1 { font-size: 1.5rem }
h2 { font-size: 1.25rem }
h3 { font-size: 1rem }
a { color: #0b6e66 }
img, svg { max-width: 100% }
table { border-collapse: collapse }
th, td { padding: 0.4rem 0.75rem; border-bottom: 1px solid #e3e6e5; text-align: start }
pre { padding: 0.75rem 1rem; border-radius: 0.5rem; background: #f3f4f3; overflow-x: auto }
blockquote { margin-inline: 0; padding-inline-start: 1rem; border-inline-start: 2px solid #d2d7d5 }`
