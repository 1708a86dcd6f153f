export { LibraryPage as default } from '../../_chat/library/library-page.tsx'
