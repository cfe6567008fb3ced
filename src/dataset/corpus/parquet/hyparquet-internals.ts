// All that is used of hyparquet beyond its main module. Check these whenever its version changes. That module tests no
// checksum, and makes an object of every value in a row group, with which a first build takes 20% to 40% more CPU time.

export { parquetHeader, readPage } from 'hyparquet/src/column.js';
export { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
export { decompressPage } from 'hyparquet/src/datapage.js';
export { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
