"""Runs a command, and prints its wall time, peak memory and exit code. Node cannot see a child's memory."""

import json
import os
import subprocess
import sys
import time

start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
seconds = time.perf_counter() - start
megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps({"seconds": seconds, "megabytes": megabytes, "exit": os.waitstatus_to_exitcode(status)}))
