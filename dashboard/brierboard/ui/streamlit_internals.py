"""Every use of Streamlit's private modules. Check this file before raising Streamlit's version in requirements.txt."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from streamlit import net_util
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

Container = DeltaGenerator


def forget_uploads(uploads: Iterable[UploadedFile]) -> None:
    """Drop these files' bytes from Streamlit's own store, where a new key for the widget would leave them."""
    if context := get_script_run_ctx():
        for upload in uploads:
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


def turn_off_address_lookup() -> None:
    """Stop Streamlit from asking the internet for this machine's address before it turns away another site's page."""
    net_util.get_external_ip = lambda: None
    net_util.get_internal_ip = lambda: None


def run_server(script: Path, flags: Sequence[str]) -> None:
    """Do what `streamlit run` does, in this process, until the server is stopped."""
    from streamlit.web import cli

    cli.main(["run", str(script), *flags], prog_name="streamlit")
