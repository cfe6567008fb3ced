// The host's side. Each call is about the line at hand.
import { Group } from './groups';

/** The first line of a new shape. The host writes a plan at an address, and gives its size. */
export declare function onShape(shape: Group, plan: usize): i32;
/** The first line of a new group. */
export declare function onGroup(shape: Group, group: Group, by: i32): void;
export declare function onRecord(shape: Group, reasons: i32): void;
/** A line that the scanner does not vouch for. */
export declare function onOther(): void;
export declare function takeGroups(): void;
export declare function takeRun(rows: i32, idBytes: i32, fingerprintBytes: i32): void;
