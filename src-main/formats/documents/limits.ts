/** docs/documents.md states each. */
export const DOCUMENT_LIMITS = {
  files: 20_000,
  /** Of what a folder is searched through, whatever its kind. */
  folderEntries: 200_000,
  /** Of a text, Markdown or HTML file, of a Word file's XML, and of the text that any file gives. */
  textBytes: 20e6,
  /** Of a PDF or Word file, pictures included; and of the Word file unpacked. */
  fileBytes: 300e6,
  pages: 5000,
  /** Of HTML elements within each other. */
  nesting: 2000,
  /** What reading one file may take. */
  memoryBytes: 1.5e9,
  seconds: 300,
};
