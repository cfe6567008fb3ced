// The JavaScript functions that the scanner calls. `Scanner` in `../scanner.ts` implements them.
import { Group } from './groups';

/** Called on the first line of a new shape. The host writes the shape's plan at `plan`, and returns its size. It may set the shape's `reasons`. */
export declare function onShape(shape: Group, plan: usize): i32;
/** Called on the first line of a new group. `by` is `BY_ROLES`, `BY_YEARS` or `BY_VALUES`. The host may set its `reasons`. */
export declare function onGroup(shape: Group, group: Group, by: i32): void;
/** Called when a collector needs to see the current line itself. `reasons` is a set of `FOR_*` flags. */
export declare function onRecord(shape: Group, reasons: i32): void;
/** Called when the scanner cannot handle the current line, which the host must then parse in full. */
export declare function onRejectedLine(): void;
/** Asks the host to read every group's count, before the groups are cleared. */
export declare function takeGroups(): void;
/** Asks the host to copy out the batch of ids and fingerprints, before its memory is reused. */
export declare function takeKeyBatch(rows: i32, idBytes: i32, fingerprintBytes: i32): void;
