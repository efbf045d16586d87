"""The server behind `Evaluation.show`. It takes saved evaluations on standard input, and answers with addresses."""

import json
import os
import sys
from typing import TextIO

from brierboard.errors import InputError
from brierboard.reading.formats.saved import SUFFIX, reopen
from brierboard.reading.source_file import SourceFile
from brierboard.ui.shell.server import Site, open_evaluation, serve


def _answer_until_closed(site: Site, replies: TextIO) -> None:
    requests = sys.stdin.buffer
    try:
        while size := requests.readline():
            files, plan = reopen(SourceFile(f"evaluation{SUFFIX}", requests.read(int(size))))
            address = f"{site.address}&w={open_evaluation(files, plan)}"
            print(json.dumps({"address": address, "port": site.port}), file=replies, flush=True)
    except InputError as error:
        print(json.dumps({"error": str(error)}), file=replies, flush=True)
    finally:
        os._exit(0)  # every step is on disk already


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout, sys.stderr  # Streamlit prints too
    try:
        serve(int(sys.argv[1]) or None, lambda site: _answer_until_closed(site, replies))
    except InputError as error:
        print(json.dumps({"error": str(error)}), file=replies, flush=True)
