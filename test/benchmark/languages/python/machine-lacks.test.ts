import { beforeAll, describe, expect, test } from 'vitest';
import { python as language } from '../../../../src/benchmark/languages/python/language.ts';
import { withRunner } from '../../../../src/benchmark/run/runner.ts';
import { Folder } from '../../../support/folder.ts';
import { canRunTests, plainPython } from '../../../support/python.ts';

const HELPERS = `import ctypes.util, importlib.util, locale, os, shutil, socket, subprocess, sys, tempfile, time, pytest
def moves(folder):
    handle, path = tempfile.mkstemp(dir=folder)
    os.rename(path, "moved")
    os.link("moved", path)
def caught(action):
    try:
        return action()
    except Exception:
        return None
def overflows():
    with open("large", "w") as file:
        file.truncate(2 ** 31)
`;
const PASSES = /^passed/;
const FAILS = /^failed/;

/** Each test's body, and its outcome on the fix. That on the parent is the same, unless it is given. */
const CASES = {
  'renames a file from the temporary folder': ['moves(None)', PASSES],
  'renames a file from /tmp': ['moves("/tmp")', PASSES],
  'renames a file from its home': ['moves(os.path.expanduser("~"))', PASSES],
  'expects not to be root': ['import pwd; assert pwd.getpwuid(os.geteuid()).pw_name != "root"', PASSES],
  'expects to be denied a write': ['pytest.raises(PermissionError, os.mkdir, "/new")', PASSES],
  "looks up its machine's name": ['socket.gethostbyname(socket.gethostname())', PASSES],
  'needs more rights': ['os.mkdir("/etc/new")', /^not-run it needs more rights/],
  'meets the memory limit': ['bytearray(2 ** 33)', /^not-run .*limit on memory/],
  'meets the file-size limit': ['overflows()', /^not-run .*size of a file/],
  'hides that it met the file-size limit': ['assert caught(overflows)', /^not-run .*size of a file/],
  'has a child that meets the file-size limit': [
    'subprocess.check_call(["truncate", "-s", "2G", "large"])',
    /^not-run .*size of a file/,
  ],
  'meets a full disk': ['os.write(os.open("/dev/full", os.O_WRONLY), b"x")', /^not-run the disk is full/],
  'hides that it has no server': [
    'assert caught(lambda: socket.create_connection(("127.0.0.1", 5432)))',
    /^not-run it needs a server on port 5432/,
  ],
  'starts a missing program': ['subprocess.call(["drawgraph-2.1"])', /^not-run .*missing for `drawgraph-2.1`/],
  'starts a missing program through a shell': [
    'assert subprocess.call("drawgraph -V", shell=True) == 0',
    /^not-run .*missing for `drawgraph -V`/,
  ],
  'looks for a missing program': ['assert shutil.which("drawchart")', /^not-run .*missing for `drawchart`/],
  'looks for a missing library': ['assert ctypes.util.find_library("drawbar")', /^not-run the library drawbar is/],
  'looks for a missing module': ['assert importlib.util.find_spec("drawpie")', /^not-run the module drawpie is not/],
  'starts a Python that lacks a module': [
    'subprocess.check_call([sys.executable, "-c", "import drawline"])',
    /^not-run the module drawline is not installed/,
  ],
  'hides what that Python says': [
    'assert subprocess.run([sys.executable, "-m", "drawdot"], capture_output=True).returncode == 0',
    /^not-run the module drawdot is not installed/,
  ],
  "starts a Python that lacks a module of the project's": [
    'subprocess.check_call([sys.executable, "-c", "import t.new"])',
    FAILS,
  ],
  'asks git about the checkout': [
    'subprocess.check_output(["git", "rev-parse", "HEAD"], stderr=subprocess.DEVNULL)',
    /^not-run `git rev-parse HEAD` needs a git repository/,
  ],
  'misuses git in a folder of its own': ['subprocess.check_call(["git", "log"], cwd=tempfile.mkdtemp())', FAILS],
  'needs a display': [
    `exec('raise RuntimeError("no display name and no $DISPLAY environment variable")')`,
    /^not-run it needs a display/,
  ],
  'needs a variable': ['os.environ["SERVICE_KEY"]', /^not-run the environment variable SERVICE_KEY is not set/, FAILS],
  'asserts that a variable is set': ['assert os.getenv("SERVICE_URL")', /^not-run .*SERVICE_URL is not set/, FAILS],
  'fails beside a variable and a module that it can do without': [
    'os.getenv("VERBOSE"); importlib.util.find_spec("drawfast"); assert 0',
    FAILS,
  ],
  'hides that a locale is missing': [
    'assert caught(lambda: locale.setlocale(locale.LC_ALL, "tlh_QO.UTF-8"))',
    /^not-run the locale tlh_QO.UTF-8 is missing/,
  ],
  'needs a time zone': [
    'os.environ["TZ"] = "Mars/Olympus"; time.tzset(); assert time.timezone',
    /^not-run the time zone Mars\/Olympus is missing/,
  ],
  'reads a file in /etc': ['open("/etc/shells")', /^not-run a file of the system is missing/],
  'checks for a file in /etc': ['assert os.path.exists("/etc/shells")', /^not-run a file of the system/, FAILS],
  "opens a file of the project's that is not there": ['open("settings")', FAILS],
  'starts a program that no machine has': ['subprocess.call(["nonexistent-command"])', FAILS],
  'finds a wrong result on the parent, beside a lack that the fix passes with': [
    'shutil.which("pager-plus"); assert os.path.exists("fixed")',
    PASSES,
    FAILS,
  ],
  'mocks a full disk, which only the fix handles': [
    'from unittest import mock; os.path.exists("fixed") or mock.Mock(side_effect=OSError(28, "No space left on device"))()',
    PASSES,
    FAILS,
  ],
  'raises a MemoryError itself on the parent': ['if not os.path.exists("fixed"): raise MemoryError()', PASSES, FAILS],
  'needs a program on the parent only': [
    'os.path.exists("fixed") or subprocess.call(["drawmap"])',
    PASSES,
    /^not-run .*`drawmap`/,
  ],
};

/** Runs each body as a test, on the fix and then on the parent. Returns the two reports. */
function reportsOf(bodies, command, sandbox = true) {
  const file = HELPERS + bodies.map((body, index) => `def test_${index}():\n    ${body}\n`).join('');
  const settings = { timeout: 100, sandbox, install: false, interpreters: { python: [command] }, env: process.env };
  const history = {
    async checkOut(tree, root) {
      new Folder({ 't.py': file, ...(tree === 'fix' && { fixed: '' }) }, root);
      return [];
    },
  };
  const reference = { history, tree: 'fix', files: ['t.py'], changed: [], commit: { times: [0] } };
  const tests = { files: ['t.py'], names: ['t.py'] };
  return withRunner({ ...settings, onNotice() {} }, async (runner) => {
    for await (const { control, run } of runner.environments({ language, reference }, tests))
      return [control, await run('parent', tests)];
  });
}

const outcomeAt = ({ tests }, index) => `${tests[index].status} ${tests[index].why}`;

describe.runIf(canRunTests)('the outcome of a test that', () => {
  let python: string;
  let reports: object[];
  beforeAll(async () => {
    python = plainPython().command;
    reports = await reportsOf(
      Object.values(CASES).map(([body]) => body),
      python,
    );
  });

  for (const [index, [name, [, after, before = after]]] of Object.entries(CASES).entries()) {
    test(name, () =>
      expect(reports.map((report) => outcomeAt(report, index))).toEqual([
        expect.stringMatching(after),
        expect.stringMatching(before),
      ]),
    );
  }

  test('aborts for want of memory', async () => {
    const [, before] = await reportsOf(['os.write(2, b"memory allocation of 9 bytes failed\\n"); os.abort()'], python);
    expect(outcomeAt(before, 0)).toMatch(/^not-run .*limit on memory/);
  });

  test('expects permissions to hold, with --no-sandbox', async () => {
    const body = 'open("locked", "w"); os.chmod("locked", 0); pytest.raises(PermissionError, open, "locked")';
    expect(outcomeAt((await reportsOf([body], python, false))[0], 0)).toMatch(PASSES);
  });
});
