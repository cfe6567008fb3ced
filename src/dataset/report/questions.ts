/**
 * A section of the datasheet, from Gebru et al.'s "Datasheets for Datasets", and the question that the maintainer
 * answers there.
 */
export interface Question {
  section: string;
  question: string;
  /** The file in which the answer goes, if not answers.md. `section` is then the key to set in that file. */
  file?: string;
}

export const QUESTIONS: readonly Question[] = [
  { section: 'Motivation', question: 'Why was the dataset made, by whom, and who paid for it?' },
  { section: 'Composition', question: 'What is one record, and what is the corpus a sample of?' },
  { section: 'Collection', question: 'How were the records found and checked, and by people, models or programs?' },
  { section: 'Preprocessing', question: 'What was cleaned, filtered or labelled on the way?' },
  { section: 'Uses', question: 'What is it meant for, and what should it not be used for?' },
  { section: 'Distribution', question: 'Where is it published, and on what terms?' },
  { section: 'Maintenance', question: 'Who keeps it, and how are updates and corrections made?' },
];
