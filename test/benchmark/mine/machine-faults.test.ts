import { expect, test } from 'vitest';
import { folderToMine } from '../../support/fixed-projects.ts';
import { canRunTests, plainPython } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits } from './projects.ts';

const FILL_DISK = 'os.write(os.open("/dev/full", os.O_WRONLY), b"x")';
/** What each commit's test does while the machine is faulty. `value` is 0 on the parent. */
const FAULTS = [
  FILL_DISK,
  `value or ${FILL_DISK}`,
  `os.environ["PYTHONHASHSEED"] == "1" and ${FILL_DISK}`,
  'value or bytearray(2 ** 33)',
  'os.kill(os.getpid(), 9)',
];

test.runIf(canRunTests)('a fix whose test meets a passing fault of the machine is tried again', async () => {
  const upstream = new Upstream();
  const modules = FAULTS.map((_, index) => [`m${index}.py`, 'value = 0\n']);
  addCommits(upstream, 'a/lib', [
    { message: 'Start', files: { LICENSE: MIT, ...Object.fromEntries(modules) } },
    ...FAULTS.map((fault, index) => ({
      message: 'Fix the value',
      files: {
        [`m${index}.py`]: `value = ${index + 1}\n`,
        [`test_m${index}.py`]: `import machine, os\nfrom m${index} import value\ndef test_it():\n    if machine.is_faulty: ${fault}\n    assert value\n`,
      },
    })),
  ]);
  const [folder, python] = [folderToMine(), plainPython()];
  const mine = async (isFaulty) => {
    python.site.write({ 'machine.py': `is_faulty = ${isFaulty}\n` });
    const { projects } = await folder.json(
      'mine',
      'a/lib',
      '--no-install',
      '--python',
      python.command,
      ...upstream.flags,
    );
    return projects[0].outcomes.map(({ outcome }) => outcome);
  };
  expect(await mine('True')).toEqual(FAULTS.map(() => 'cannot-run'));
  expect(await mine('False')).toEqual(FAULTS.map(() => 'kept'));
});
