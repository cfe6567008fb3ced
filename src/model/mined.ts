/** The start of the `validator` field of a record that was mined by running its tests. */
export const TEST_MARK = 'corpus-datasheet mine';

/** The `matched_by` field of a record that was made from a ticket. Nothing validates such a record. */
export const TICKET_MARK = 'corpus-datasheet mine --tickets';
