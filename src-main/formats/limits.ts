/** Well above what real datasets need. docs/data.md states each. */
export const LIMITS = {
  /** Of one file, unpacked. */
  fileBytes: 20e9,
  /** Of one JSON record or table row: a passage with its questions. */
  recordCharacters: 32e6,
  nesting: 64,
  /** Unpacked size over packed size, once past `freelyUnpackedBytes`. */
  packingRatio: 500,
  freelyUnpackedBytes: 32e6,
  /** A workbook is read whole, and a Parquet file a row group at a time. */
  workbookBytes: 64e6,
  rowGroupBytes: 512e6,
  mergedCells: 500_000,
  columns: 2000,
  /** Nested fields that are offered as columns. Any other can still be named. */
  nestedColumns: 200,
  /** JSON that has a table a column at a time is held whole. */
  columnWiseBytes: 200e6,
  columnWiseCells: 5e6,
  /** The characters of a file's metadata over its bytes, once past `freeMetadataCharacters`. */
  metadataRatio: 50,
  freeMetadataCharacters: 100e6,
};
