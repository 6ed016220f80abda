"""Fuzzes one reader with atheris: python -m tests.tools.fuzz READER [SECONDS]"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

os.environ["NEURALOBJ_ENGINE"] = "python"
with atheris.instrument_imports(include=["neuralobj"], exclude=["neuralobj.engine"]):
    from tests.tools.fuzz.readers import READERS, feed

name, seconds = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else 600
corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
for n, sample in enumerate(READERS[name][1]):
    (corpus / str(n)).write_text(sample)
limits = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=2048"]
atheris.Setup(
    [sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", *limits],
    lambda raw: feed(name, raw.decode(errors="backslashreplace")),
)
atheris.Fuzz()
