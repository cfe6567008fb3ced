import { definePromise } from './promise.ts';

export const appendOnlyPromise = definePromise({
  setting: 'switch',
  description: 'A committed record changes or leaves only with an erratum or a takedown.',
  codes: { 'not-append-only': 'error', 'append-only-unchecked': 'warning' },
  offer: { value: true, comment: 'a committed record changes only with an erratum' },
  checkDataset: (_, dataset) => dataset.compareWithHistory(),
  // Whether this promise is kept depends on the commit that it is compared with, and the page's bytes must not.
  forTemplate: (isOn) => isOn,
});
