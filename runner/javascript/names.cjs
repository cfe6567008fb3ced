// Finds the tests that each of a job's names stands for. `tests/ids.ts` describes the notations.

const { job, emit } = require('./job.cjs');

/** Stands for the part of a title that is made at run time. */
const ANY_TEXT = '\0';
const BLANK = '[\\s\\x00-\\x1f\\x7f-\\x9f]';
const BLANKS = new RegExp(`${BLANK}+`, 'g');
/** Linux refuses a longer argument. */
const MAX_PATTERN = 100000;

const plainTitle = (title) => String(title).replace(BLANKS, ' ').trim();
/** Makes the ways to join titles alike. */
const keyOf = (text) => text.replace(/\s+([>›]\s+)*/g, ' ').trim();
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
/** A space of a key stands for any blanks, and for the `>` between two titles. */
const patternOf = (key) =>
  escaped(key)
    .replace(new RegExp(` ?${ANY_TEXT}[ ${ANY_TEXT}]*`, 'g'), '[^]*')
    .replace(/ /g, '[\\s\\0-\\x1f\\x7f-\\x9f>›]+');

const wanted = job.names.map((name) => {
  const file = job.files.find((path) => name === path || name.startsWith(`${path}::`));
  const key = keyOf(file ? name.slice(file.length + 2) : name);
  const pattern = key.includes(ANY_TEXT) ? new RegExp(`^${patternOf(key)}$`) : undefined;
  return { name, file, key, pattern, isWholeFile: name === file };
});
const wantedIn = (files) => wanted.filter(({ file }) => !file || files.includes(file));

/** A name with a file has all of a test's titles. One without may leave out the first ones. */
function namesOf(file, titles) {
  const endings = titles.map((_, start) => keyOf(titles.slice(start).map(plainTitle).join(' ')));
  const standsForTest = (each) =>
    each.isWholeFile ||
    (each.file ? endings.slice(0, 1) : endings).some((key) =>
      each.pattern ? each.pattern.test(key) : key === each.key,
    );
  return wantedIn([file])
    .filter(standsForTest)
    .map(({ name }) => name);
}

/** Whether a test has to run, for itself or for the tests that its function may start. */
function mustRun(file, titles, body) {
  const [start, code] = [keyOf(titles.map(plainTitle).join(' ')), String(body)];
  const mayBeInside = (each) =>
    each.key.startsWith(`${start} `) ||
    (each.pattern && start.startsWith(each.key.split(ANY_TEXT)[0].trim())) ||
    (!each.file && (each.key.match(/[a-z]{3,}/gi) || []).every((word) => `${start} ${code}`.includes(word)));
  return namesOf(file, titles).length > 0 || wantedIn([file]).some(mayBeInside);
}

/** Writes an event about a test, if a name stands for it. */
function emitTest(event, file, titles, fields) {
  const names = namesOf(file, titles);
  const id = `${file}::${titles.map(plainTitle).filter(Boolean).join(' > ')}`;
  if (names.length > 0) emit(event, { id, file, names, ...fields });
}

/** Makes the argument by which jest and vitest select tests. It may select more than the names stand for. */
function nameFilter(files) {
  const own = wantedIn(files);
  const pattern = `(^|${BLANK})(${own.map(({ key }) => patternOf(key)).join('|')})${BLANK}*$`;
  const selectsAll = own.some(({ isWholeFile }) => isWholeFile) || Buffer.byteLength(pattern) > MAX_PATTERN;
  return selectsAll ? [] : [`--testNamePattern=${pattern}`];
}

module.exports = { namesOf, mustRun, emitTest, nameFilter };
