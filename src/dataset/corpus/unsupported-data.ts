/** Thrown by a decoder for valid data that it cannot read. The message gives the cause and the remedy. */
export class UnsupportedDataError extends Error {}
