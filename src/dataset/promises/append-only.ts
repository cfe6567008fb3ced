import { definePromise } from './promise.ts';

export const appendOnlyPromise = definePromise({
  setting: 'switch',
  description: 'A committed record changes or leaves only with an erratum or a takedown, and errata stay.',
  findings: {
    'not-append-only': {
      severity: 'error',
      meaning: 'A committed record changed or left without an erratum, or an erratum left.',
    },
    'append-only-unchecked': {
      severity: 'warning',
      meaning: 'There is no repository or commit, the base lacks the dataset, or git cannot give a changed file.',
    },
  },
  offer: { value: true, comment: 'a committed record changes only with an erratum' },
  checkDataset: (_, dataset) => dataset.compareWithHistory(),
  // The template sees only whether the promise is on. Whether it is kept depends on the base commit, and the
  // datasheet's bytes must not.
  forTemplate: (isOn) => isOn,
});
